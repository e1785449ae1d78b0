// Here so that ROCm's header of this name is never taken instead.
#error "the cpu platform cannot model hip_bfloat16: use <hip/hip_bf16.h>"
