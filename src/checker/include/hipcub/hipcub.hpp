// The part of hipCUB that the checker has.
#pragma once

#include <collectives/reduce.hpp>
#include <collectives/scan.hpp>

#define HIPCUB_DEVICE_WARP_THREADS HIP_CPU_LANES

namespace hipcub {
using namespace hip_cpu::collectives;
}
