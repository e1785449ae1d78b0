# Builds a CUDA or HIP project with kernelcheck-cc, and no vendor's toolkit:
#   cmake -B build -DCMAKE_TOOLCHAIN_FILE=$(kernelcheck --toolchain)
if(CMAKE_VERSION VERSION_LESS 3.24)
  message(FATAL_ERROR "kernelcheck's toolchain needs CMake 3.24 or later")
endif()

get_filename_component(KERNELCHECK_CC "${CMAKE_CURRENT_LIST_DIR}/../kernelcheck-cc" ABSOLUTE)
get_filename_component(KERNELCHECK_ROOT "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
# Plain C++ may include the runtime's header, and the C++ compiler often links.
set(CMAKE_CXX_COMPILER "${KERNELCHECK_CC}")
set(CMAKE_CUDA_COMPILER "${KERNELCHECK_CC}")
set(CMAKE_HIP_COMPILER "${KERNELCHECK_CC}")
set(CMAKE_DISABLE_PRECOMPILE_HEADERS ON)

# CMake reads this file several times. Only the first time is it about to look for compilers.
if(CMAKE_PLATFORM_INFO_DIR)
  # It finds its own notes on each compiler already written, and so asks for no toolkit.
  foreach(kernelcheck_language CUDA HIP)
    file(CONFIGURE OUTPUT "${CMAKE_PLATFORM_INFO_DIR}/CMake${kernelcheck_language}Compiler.cmake" CONTENT
         "set(kernelcheck_language ${kernelcheck_language})\ninclude([[${CMAKE_CURRENT_LIST_DIR}/compiler.cmake]])\n")
  endforeach()
endif()

# find_package looks here first, even where a toolkit is installed.
foreach(kernelcheck_package cuda cudatoolkit hip hipblas hipcub)
  set(kernelcheck_stem "${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${kernelcheck_package}")
  file(CONFIGURE OUTPUT "${kernelcheck_stem}-config.cmake" CONTENT
       "include([[${CMAKE_CURRENT_LIST_DIR}/${kernelcheck_package}.cmake]])\n")
  file(CONFIGURE OUTPUT "${kernelcheck_stem}-config-version.cmake" CONTENT
       "set(PACKAGE_VERSION_COMPATIBLE TRUE)\nset(PACKAGE_VERSION_EXACT TRUE)\n")
endforeach()
