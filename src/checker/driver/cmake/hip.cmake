# find_package(hip). kernelcheck-cc brings the headers and the runtime.
set(hip_VERSION 6.2.0)
set(HIP_VERSION 6.2.0)
set(HIP_PLATFORM amd)
set(HIP_HIPCC_EXECUTABLE "${KERNELCHECK_CC}")
set(hip_INCLUDE_DIRS "${KERNELCHECK_ROOT}/include")
set(HIP_INCLUDE_DIRS "${KERNELCHECK_ROOT}/include")
set(hip_LIBRARIES hip::host hip::device)

if(NOT TARGET hip::host)
  add_library(hip::host INTERFACE IMPORTED)
  add_library(hip::amdhip64 INTERFACE IMPORTED)
  add_library(hip::device INTERFACE IMPORTED)
  target_compile_definitions(hip::host INTERFACE __HIP_PLATFORM_AMD__)

  # ROCm has had two names for this list.
  set(kernelcheck_gpus ${GPU_TARGETS} ${AMDGPU_TARGETS})
  if(NOT kernelcheck_gpus)
    set(kernelcheck_gpus gfx942)
  endif()
  list(TRANSFORM kernelcheck_gpus PREPEND --offload-arch=)
  target_compile_options(hip::device INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-xhip;${kernelcheck_gpus}>")
endif()
