# find_package(CUDAToolkit). kernelcheck-cc brings the headers and the runtime, so the targets are
# empty. Those of vendor libraries exist too: only what links to one is refused.
set(CUDAToolkit_VERSION 12.4.0)
set(CUDAToolkit_VERSION_MAJOR 12)
set(CUDAToolkit_VERSION_MINOR 4)
set(CUDAToolkit_VERSION_PATCH 0)
set(CUDAToolkit_NVCC_EXECUTABLE "${KERNELCHECK_CC}")
set(CUDAToolkit_INCLUDE_DIRS "${KERNELCHECK_ROOT}/include")
set(CUDAToolkit_LIBRARY_DIR "${KERNELCHECK_ROOT}")

if(NOT TARGET CUDA::cudart)
  foreach(kernelcheck_name toolkit cudart cudart_static cuda_driver)
    add_library(CUDA::${kernelcheck_name} INTERFACE IMPORTED)
  endforeach()
  foreach(kernelcheck_name cublas cublasLt cufft curand cusolver cusparse nvrtc nvToolsExt)
    add_library(CUDA::${kernelcheck_name} INTERFACE IMPORTED)
    target_link_libraries(CUDA::${kernelcheck_name} INTERFACE -l${kernelcheck_name})
  endforeach()
endif()
