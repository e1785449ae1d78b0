// What CUB, Thrust and libcu++ expect of CUDA's headers, and few other programs do.
#pragma once

#include <cuda.h>

// To them, halves are then types like any of the user's.
#define CCCL_DISABLE_FP16_SUPPORT
#define CCCL_DISABLE_NVTX
#define CUB_DISABLE_CDP

// No call gives these errors here.
inline constexpr cudaError_t cudaErrorCudartUnloading = cudaError_t(4),
                             cudaErrorProfilerDisabled = cudaError_t(5),
                             cudaErrorInvalidTexture = cudaError_t(18),
                             cudaErrorInvalidTextureBinding = cudaError_t(19),
                             cudaErrorInvalidChannelDescriptor = cudaError_t(20),
                             cudaErrorInvalidFilterSetting = cudaError_t(26),
                             cudaErrorInvalidNormSetting = cudaError_t(27),
                             cudaErrorDuplicateVariableName = cudaError_t(43),
                             cudaErrorDuplicateTextureName = cudaError_t(44),
                             cudaErrorDuplicateSurfaceName = cudaError_t(45),
                             cudaErrorDevicesUnavailable = cudaError_t(46),
                             cudaErrorIncompatibleDriverContext = cudaError_t(49),
                             cudaErrorMissingConfiguration = cudaError_t(52),
                             cudaErrorLaunchMaxDepthExceeded = cudaError_t(65),
                             cudaErrorLaunchFileScopedTex = cudaError_t(66),
                             cudaErrorLaunchFileScopedSurf = cudaError_t(67),
                             cudaErrorSyncDepthExceeded = cudaError_t(68),
                             cudaErrorStartupFailure = cudaError_t(127),
                             cudaErrorMapBufferObjectFailed = cudaError_t(205),
                             cudaErrorUnmapBufferObjectFailed = cudaError_t(206),
                             cudaErrorAlreadyMapped = cudaError_t(208),
                             cudaErrorECCUncorrectable = cudaError_t(214),
                             cudaErrorUnsupportedLimit = cudaError_t(215),
                             cudaErrorDeviceAlreadyInUse = cudaError_t(216),
                             cudaErrorPeerAccessUnsupported = cudaError_t(217),
                             cudaErrorSharedObjectSymbolNotFound = cudaError_t(302),
                             cudaErrorSharedObjectInitFailed = cudaError_t(303),
                             cudaErrorOperatingSystem = cudaError_t(304),
                             cudaErrorPeerAccessAlreadyEnabled = cudaError_t(704),
                             cudaErrorPeerAccessNotEnabled = cudaError_t(705),
                             cudaErrorSetOnActiveProcess = cudaError_t(708),
                             cudaErrorTooManyPeers = cudaError_t(711),
                             cudaErrorNotPermitted = cudaError_t(800);

// Their launches may overlap on a GPU, and never do here. The user's are refused.
namespace thrust {
inline constexpr auto cudaLaunchAttributeProgrammaticStreamSerialization =
    cudaLaunchAttributeIgnore;
}
inline __device__ void cudaGridDependencySynchronize() {}
inline __device__ void cudaTriggerProgrammaticLaunchCompletion() {}

// Thrust takes its address.
inline cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
  return cudaMallocHost(pointer, bytes, 0);
}

#define KERNELCHECK_ON_HALVES(name, Half, choose)                 \
  inline __device__ unsigned name(unsigned a, unsigned b) {       \
    return unsigned(choose(Half(a >> 16), Half(b >> 16))) << 16 | \
           (choose(Half(a), Half(b)) & 0xFFFF);                   \
  }
KERNELCHECK_ON_HALVES(__vmins2, short, min)
KERNELCHECK_ON_HALVES(__vmaxs2, short, max)
KERNELCHECK_ON_HALVES(__vminu2, std::uint16_t, min)
KERNELCHECK_ON_HALVES(__vmaxu2, std::uint16_t, max)
#undef KERNELCHECK_ON_HALVES
