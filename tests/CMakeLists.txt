include(FetchContent)
include(GoogleTest)
set(INSTALL_GTEST OFF)
set(BUILD_GMOCK OFF)
FetchContent_Declare(GTest
  GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.14.0 GIT_SHALLOW ON
  FIND_PACKAGE_ARGS)
FetchContent_MakeAvailable(GTest)

function(link_gtest target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/tests")
  target_link_libraries(${target} PRIVATE GTest::gtest_main)
endfunction()

function(discover_tests target label)
  link_gtest(${target})
  gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       TEST_FILTER -Full.*
                       PROPERTIES LABELS ${label})
endfunction()

# add_kernel_tests(NAME SOURCE...): kernels, called directly.
function(add_kernel_tests name)
  add_hip_program(${name} ${ARGN})
  discover_tests(${name} kernel_tests)
endfunction()

function(set_up_program_tests target)
  link_gtest(${target})
  target_compile_options(${target} PRIVATE ${warnings} -O0)
  target_compile_definitions(${target} PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}"
    PLATFORM="${DYNAMIC_SHARED_PLATFORM}")
endfunction()

# add_program_tests(NAME SOURCE...): programs, make and CMake, run as a user runs them.
function(add_program_tests name)
  add_executable(${name} ${ARGN})
  add_dependencies(${name} exe lessons bench)
  set_up_program_tests(${name})
  discover_tests(${name} program_tests)
endfunction()

# The checker's tests need Clang, and so do those of the judge. The rest run without.
execute_process(COMMAND bash "${PROJECT_SOURCE_DIR}/src/checker/driver/find_llvm.sh"
  OUTPUT_VARIABLE llvm_dir ERROR_VARIABLE no_llvm OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_STRIP_TRAILING_WHITESPACE)
set(last_words "")
if(NOT llvm_dir AND "$ENV{CI}")
  message(FATAL_ERROR "${no_llvm}")
elseif(NOT llvm_dir)
  set(last_words "echo \"The checker's tests were left out, because ${no_llvm}.\"")
endif()
file(WRITE "${PROJECT_BINARY_DIR}/CTestCustom.cmake" "set(CTEST_CUSTOM_POST_TEST [[${last_words}]])\n")

foreach(part sample course library checker platform build)
  add_subdirectory(${part})
endforeach()
