if(DYNAMIC_SHARED_PLATFORM STREQUAL "cpu")
  add_kernel_tests(platform_tests cpu_runtime_test.cpp)
endif()
