include(FetchContent)
include(GoogleTest)
set(INSTALL_GTEST OFF)
set(BUILD_GMOCK OFF)
FetchContent_Declare(GTest
  GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.14.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(GTest)

function(discover_tests target label)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${target} PRIVATE GTest::gtest_main)
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS ${label})
endfunction()

# add_kernel_tests(NAME SOURCE...): kernels, called directly.
function(add_kernel_tests name)
  add_hip_program(${name} ${ARGN})
  discover_tests(${name} kernel_tests)
endfunction()

# add_program_tests(NAME SOURCE...): programs, make and CMake, run as a user runs them.
function(add_program_tests name)
  add_executable(${name} ${ARGN})
  add_dependencies(${name} exe lessons bench)
  target_compile_options(${name} PRIVATE ${warnings} -O0)
  target_compile_definitions(${name} PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}"
    PLATFORM="${DYNAMIC_SHARED_PLATFORM}")
  discover_tests(${name} program_tests)
endfunction()

foreach(part sample course library checker platform build)
  add_subdirectory(${part})
endforeach()
