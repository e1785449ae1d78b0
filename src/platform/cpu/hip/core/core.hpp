// Defines every function that ../detail declares as HIP_CPU_CORE.
#pragma once

#include <hip/core/grid.hpp>
#include <hip/core/heap.hpp>
#include <hip/core/queue.hpp>
#include <hip/core/special.hpp>
#include <hip/core/threads.hpp>
#include <hip/core/transfer.hpp>
