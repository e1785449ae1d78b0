// Enough of textures for a file to build. A run is refused when it comes to use one.
#pragma once

#include <hip/hip_runtime.h>

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;

enum cudaResourceType { cudaResourceTypeLinear = 2 };
enum cudaTextureReadMode { cudaReadModeElementType };
struct cudaChannelFormatDesc {};
struct cudaResourceDesc {
  cudaResourceType resType;
  struct {
    struct {
      void* devPtr;
      cudaChannelFormatDesc desc;
      std::size_t sizeInBytes;
    } linear;
  } res;
};
struct cudaTextureDesc {
  cudaTextureReadMode readMode;
};

#define KERNELCHECK_TEXTURE_CALL(Result, name)              \
  template <typename T = float, typename... Arguments>      \
  __host__ __device__ Result name(Arguments... /*given*/) { \
    hip_cpu::cannot_model("textures");                      \
  }
KERNELCHECK_TEXTURE_CALL(cudaChannelFormatDesc, cudaCreateChannelDesc)
KERNELCHECK_TEXTURE_CALL(hipError_t, cudaCreateTextureObject)
KERNELCHECK_TEXTURE_CALL(hipError_t, cudaDestroyTextureObject)
KERNELCHECK_TEXTURE_CALL(T, tex1Dfetch)
KERNELCHECK_TEXTURE_CALL(T, tex1D)
KERNELCHECK_TEXTURE_CALL(T, tex2D)
KERNELCHECK_TEXTURE_CALL(T, tex3D)
KERNELCHECK_TEXTURE_CALL(T, surf2Dread)
KERNELCHECK_TEXTURE_CALL(void, surf2Dwrite)
#undef KERNELCHECK_TEXTURE_CALL
