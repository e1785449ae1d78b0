cmake_minimum_required(VERSION 3.24)
project(app LANGUAGES CXX)

if(GIT_URL)
  include(FetchContent)
  FetchContent_Declare(dynamic_shared GIT_REPOSITORY "${GIT_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(dynamic_shared)
else()
  find_package(dynamic_shared REQUIRED)
endif()

if(DYNAMIC_SHARED_PLATFORM STREQUAL "nvidia")
  set(CMAKE_CUDA_ARCHITECTURES native)
  enable_language(CUDA)
  set_source_files_properties(main.cpp PROPERTIES LANGUAGE CUDA)
endif()

add_executable(app main.cpp)
target_link_libraries(app PRIVATE dynamic_shared::transpose)
