// HIP on the host: unchanged kernels run with real blocks, threads and barriers, but slowly.
// docs/platforms.md lists what is covered.
#pragma once

#define HIP_CPU_RUNTIME 1

// The vendors' headers bring these in, and programs rely on that.
#include <math.h>  // NOLINT(modernize-deprecated-headers): kernels call sqrt(float) unqualified
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <hip/detail/device.hpp>
#include <hip/detail/errors.hpp>
#include <hip/detail/language.hpp>
#include <hip/detail/launch.hpp>
#include <hip/detail/memory.hpp>
#include <hip/detail/streams.hpp>
