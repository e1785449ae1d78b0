// Of CUDA's driver, only what a program of the runtime needs.
#pragma once

#include <cuda_runtime_api.h>

#define CUDA_VERSION CUDART_VERSION
