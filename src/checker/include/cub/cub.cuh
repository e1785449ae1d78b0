// The part of CUB that the checker has.
#pragma once

#include <cuda_runtime.h>

#include <collectives/reduce.hpp>
#include <collectives/scan.hpp>
#include <cuda/functional>

#define CUB_VERSION 200800

namespace cub {
using namespace hip_cpu::collectives;
}
