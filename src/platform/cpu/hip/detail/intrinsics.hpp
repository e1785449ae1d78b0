// The intrinsics that need no other thread.
#pragma once

#include <hip/detail/intrinsics_integer.hpp>
#include <hip/detail/intrinsics_memory.hpp>
#include <hip/detail/intrinsics_rounding.hpp>
