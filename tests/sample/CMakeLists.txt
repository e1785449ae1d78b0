add_kernel_tests(sample_tests sample_test.cpp)
add_program_tests(command_tests programs_test.cpp)
