add_kernel_tests(library_tests
  examples_test.cpp huge_test.cpp interface_test.cpp permute_test.cpp planning_test.cpp
  results_test.cpp)
# Each file would compile the same sixty kernels again, and on a CPU they gain little from -O3.
set_target_properties(library_tests PROPERTIES UNITY_BUILD ON)
target_compile_options(library_tests PRIVATE -O1)
