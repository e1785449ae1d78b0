cmake_minimum_required(VERSION 3.24)
project(hip_project LANGUAGES CXX HIP)
find_package(hip REQUIRED)

add_library(reverse STATIC reverse.hip)
add_library(twice SHARED twice.cpp)
target_link_libraries(twice PRIVATE hip::device)

add_executable(tests test.cpp)
target_link_libraries(tests PRIVATE reverse twice hip::host)

enable_testing()
add_test(NAME check_reverse COMMAND tests reverse)
add_test(NAME check_twice COMMAND tests twice)
