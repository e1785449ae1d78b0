# find_package(hipblas). kernelcheck-cc brings the headers and the calls.
if(NOT TARGET roc::hipblas)
  add_library(roc::hipblas INTERFACE IMPORTED)
endif()
