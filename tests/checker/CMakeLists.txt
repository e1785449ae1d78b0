if(NOT llvm_dir)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_program_tests(checker_tests ${sources})
target_compile_options(checker_tests PRIVATE "SHELL:-idirafter \"${llvm_dir}/include\"")  # For nlohmann-json.
target_compile_definitions(checker_tests PRIVATE VERSION="${PROJECT_VERSION}")
add_test(NAME Full.Checker CONFIGURATIONS Full COMMAND checker_tests --gtest_filter=Full.*)

# The checker's own code, in the test's process, where sanitizers can watch it. hipcc would put
# ROCm's runtime beside the cpu platform's.
if(NOT DYNAMIC_SHARED_PLATFORM STREQUAL "amd")
  add_executable(checker_unit_tests units/analyses_test.cpp)
  target_include_directories(checker_unit_tests PRIVATE "${PROJECT_SOURCE_DIR}/src")
  target_include_directories(checker_unit_tests SYSTEM PRIVATE
    "${PROJECT_SOURCE_DIR}/src/platform/cpu" "${PROJECT_SOURCE_DIR}/src/checker/include")
  set_up_program_tests(checker_unit_tests)
  discover_tests(checker_unit_tests program_tests)
endif()

# Every kernel of the library, which takes a minute to build for each GPU.
foreach(arch sm_90 gfx942)
  add_test(NAME Full.CheckerOnTheLibrary.${arch} CONFIGURATIONS Full WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
           COMMAND "${CMAKE_COMMAND}" -E env "CHECKER_BUILD_DIR=${PROJECT_BINARY_DIR}/checker"
                   bash src/checker/driver/kernelcheck -Isrc tests/checker/programs/library.cpp --arch ${arch})
endforeach()

# A GPU compiler says whether the sound programs are valid.
find_program(nvcc_program nvcc)
foreach(name abstractions control declarations)
  add_test(NAME Full.NvccAccepts.${name} CONFIGURATIONS Full
           COMMAND "${nvcc_program}" -std=c++20 -arch=sm_90 --extended-lambda --expt-relaxed-constexpr -w
                   -c "${CMAKE_CURRENT_SOURCE_DIR}/sound/${name}.cu" -o ${name}.o)
  set_tests_properties(Full.NvccAccepts.${name} PROPERTIES DISABLED $<NOT:$<BOOL:${nvcc_program}>>)
endforeach()
