cmake_minimum_required(VERSION 3.24)
project(cuda_project LANGUAGES CXX CUDA)
find_package(CUDAToolkit 11 REQUIRED)

add_library(reverse STATIC reverse.cu)
add_library(twice SHARED twice.cu)
target_compile_features(reverse PRIVATE cuda_std_17)
set_target_properties(reverse PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_executable(tests test.cpp)
target_link_libraries(tests PRIVATE reverse twice CUDA::cudart)

enable_testing()
add_test(NAME check_reverse COMMAND tests reverse)
add_test(NAME check_twice COMMAND tests twice)
