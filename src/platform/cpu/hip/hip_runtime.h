// HIP on the host: unchanged kernels run with real blocks, warps and barriers, but slowly.
// docs/cpu.md lists what is covered.
#ifndef HIP_CPU_RUNTIME
#define HIP_CPU_RUNTIME 1

#ifdef __CUDACC__  // Plain C++ gets CUDA's ways too, by including cuda_runtime.h.
#define HIP_CPU_AS_CUDA
#endif

#ifndef HIP_CPU_AS_CUDA  // HIP's headers bring it in, but CUDA's leave names such as link and pipe
                         // free.
#include <unistd.h>
#endif

#include <hip/detail/kernel_code.hpp>
#include <hip/detail/standard.hpp>

HIP_CPU_KERNEL_CODE_BEGIN
#include <hip/detail/atomics.hpp>
#include <hip/detail/intrinsics.hpp>
#include <hip/detail/language.hpp>
#include <hip/detail/math.hpp>
#include <hip/detail/ordered_atomics.hpp>
#include <hip/detail/warp.hpp>
HIP_CPU_KERNEL_CODE_END

// The host's calls.
#include <hip/detail/copies.hpp>
#include <hip/detail/device.hpp>
#include <hip/detail/errors.hpp>
#include <hip/detail/kernels.hpp>
#include <hip/detail/launch.hpp>
#include <hip/detail/memory.hpp>
#include <hip/detail/streams.hpp>
#include <hip/detail/symbols.hpp>

// An observer spells launches in its own way, and links its own copy of the core.
#ifndef HIP_CPU_OBSERVED
#include <hip/core/core.hpp>
#include <hip/detail/launcher.hpp>
#endif

#endif

// An observer includes this file before the program can define these, so each inclusion looks.
#if defined(HIP_API_PER_THREAD_DEFAULT_STREAM) || defined(CUDA_API_PER_THREAD_DEFAULT_STREAM)
#include <hip/detail/per_thread.hpp>
#endif
