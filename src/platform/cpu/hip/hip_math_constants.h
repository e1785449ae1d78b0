// Here so that ROCm's header of this name is never taken instead.
#error "the cpu platform cannot model HIP's math constants: use <cmath>'s"
