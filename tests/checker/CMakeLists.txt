add_program_tests(checker_tests command_test.cpp counts_test.cpp findings_test.cpp property_test.cpp)
target_compile_definitions(checker_tests PRIVATE VERSION="${PROJECT_VERSION}")
