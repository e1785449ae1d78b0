add_program_tests(build_tests consumer_test.cpp flags_test.cpp make_test.cpp project_test.cpp)
