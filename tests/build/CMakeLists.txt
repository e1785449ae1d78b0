add_program_tests(build_tests consumer_test.cpp make_test.cpp)
if(llvm_dir)
  target_sources(build_tests PRIVATE flags_test.cpp project_test.cpp)
endif()
