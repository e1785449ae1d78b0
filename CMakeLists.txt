cmake_minimum_required(VERSION 3.24)

set(DYNAMIC_SHARED_ARCH "" CACHE STRING "Such as gfx90a or sm_90; empty picks the present GPU's")

# enable_language(HIP) fails with Debian's ROCm, so hipcc serves as the C++ compiler.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR AND NOT CMAKE_CXX_COMPILER)
  set(wanted "${DYNAMIC_SHARED_PLATFORM}")
  if(NOT wanted)
    execute_process(COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/src/platform/detect.sh"
                    OUTPUT_VARIABLE wanted OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()
  if(wanted STREQUAL "amd")
    set(CMAKE_CXX_COMPILER hipcc)
  endif()
endif()
if(DYNAMIC_SHARED_ARCH MATCHES "^gfx" AND "${CMAKE_CXX_COMPILER} $ENV{CXX}" MATCHES "hipcc")
  set(CMAKE_CXX_FLAGS_INIT "--offload-arch=${DYNAMIC_SHARED_ARCH}")
endif()

project(dynamic_shared VERSION 0.3.0 LANGUAGES CXX)

include(cmake/library.cmake)
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/checker.cmake)
  include(cmake/programs.cmake)
  include(CTest)
  if(BUILD_TESTING)
    add_subdirectory(tests)
  endif()
endif()
