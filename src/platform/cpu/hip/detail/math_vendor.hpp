// A few functions give other values on AMD's GPUs than on NVIDIA's.
#pragma once

namespace hip_cpu {

#ifdef __HIP_PLATFORM_AMD__
inline constexpr bool as_amd = true;
#else
inline constexpr bool as_amd = false;
#endif

}  // namespace hip_cpu
