// Clang compiles a checked program as a GPU compiler would: a kernel may call only what is marked
// for the device. These two mark all that stands between them. Other compilers need no mark.
#pragma once

#ifdef __CUDA__
#define HIP_CPU_KERNEL_CODE_BEGIN _Pragma("clang force_cuda_host_device begin")
#define HIP_CPU_KERNEL_CODE_END _Pragma("clang force_cuda_host_device end")
#else
#define HIP_CPU_KERNEL_CODE_BEGIN
#define HIP_CPU_KERNEL_CODE_END
#endif
