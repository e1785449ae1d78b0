cmake_minimum_required(VERSION 3.24)

set(DYNAMIC_SHARED_PLATFORM "" CACHE STRING "amd, nvidia or cpu; empty picks by the GPU that is present")
set(DYNAMIC_SHARED_ARCH "" CACHE STRING "Such as gfx90a or sm_90; empty picks the present GPU's")
if(NOT DYNAMIC_SHARED_PLATFORM)
  execute_process(COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/src/platform/detect.sh"
                  OUTPUT_VARIABLE detected OUTPUT_STRIP_TRAILING_WHITESPACE)
  set_property(CACHE DYNAMIC_SHARED_PLATFORM PROPERTY VALUE "${detected}")
endif()
message(STATUS "dynamic_shared platform: ${DYNAMIC_SHARED_PLATFORM}")

# enable_language(HIP) fails with Debian's ROCm, so hipcc serves as the C++ compiler.
if(DYNAMIC_SHARED_PLATFORM STREQUAL "amd" AND NOT CMAKE_CXX_COMPILER)
  set(CMAKE_CXX_COMPILER hipcc)
  if(DYNAMIC_SHARED_ARCH)
    set(CMAKE_CXX_FLAGS_INIT "--offload-arch=${DYNAMIC_SHARED_ARCH}")
  endif()
endif()

project(dynamic_shared VERSION 0.1.0 LANGUAGES CXX)

include(cmake/library.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/programs.cmake)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
endif()
