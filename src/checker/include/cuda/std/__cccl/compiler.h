// Every header of CUB, Thrust and libcu++ starts with the one of this name. They are told that the
// compiler is Clang, which they support, and they get what they expect of CUDA's own headers.
#pragma once

#include <kernelcheck/for_cccl.hpp>

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
