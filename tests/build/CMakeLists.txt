add_program_tests(build_tests build_test.cpp)
