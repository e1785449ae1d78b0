// CUDA's runtime for files in C, which cannot use the platform's inline functions.
#include <hip/detail/copies.hpp>
#include <hip/detail/memory.hpp>

namespace checker::for_c {

using cudaError_t = hipError_t;
using cudaStream_t = hipStream_t;
using cudaEvent_t = hipEvent_t;
enum cudaMemcpyKind : int {};

#define KERNELCHECK_C_CALL(Result, name, parameters, call) \
  extern "C" Result name parameters {                      \
    return call;                                           \
  }
#include <kernelcheck/c_calls.h>
#undef KERNELCHECK_C_CALL

}  // namespace checker::for_c
