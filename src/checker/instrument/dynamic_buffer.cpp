// Every `extern __shared__` array. It is linked into the program itself, since g++ may take such an
// array to be local, and is far larger than any launch, so that an overrun stays inside it.
#include <hip/detail/hooks.hpp>

HIP_CPU_PER_BLOCK char checker_dynamic_shared[1 << 20];
