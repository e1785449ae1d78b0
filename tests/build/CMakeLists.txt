add_program_tests(build_tests consumer_test.cpp make_test.cpp)
