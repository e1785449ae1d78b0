include(FetchContent)
include(GoogleTest)
set(INSTALL_GTEST OFF)
set(BUILD_GMOCK OFF)
FetchContent_Declare(GTest
  GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.14.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(GTest)

# Kernels, called directly.
set(kernel_tests huge_test.cpp library_test.cpp library_interface_test.cpp sample_test.cpp)
if(DYNAMIC_SHARED_PLATFORM STREQUAL "cpu")
  list(APPEND kernel_tests cpu_runtime_test.cpp)
endif()
add_hip_program(kernel_tests ${kernel_tests})

# Programs, make and CMake, run as a user runs them.
add_executable(program_tests build_test.cpp checker_test.cpp docs_test.cpp programs_test.cpp)
add_dependencies(program_tests exe lessons bench)
target_compile_options(program_tests PRIVATE ${warnings} -O0)
target_compile_definitions(program_tests PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}"
  PLATFORM="${DYNAMIC_SHARED_PLATFORM}")

foreach(target kernel_tests program_tests)
  target_link_libraries(${target} PRIVATE GTest::gtest_main)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${target})
endforeach()
