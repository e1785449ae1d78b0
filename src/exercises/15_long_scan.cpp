// Scan an array of any length: out[i] = in[0] + ... + in[i]. Give each piece of `threads` values a
// block. `totals` is device memory for your own use, with room for one int for each piece.
//
//   in   1 2 3   4  5  6   7    threads = 3
//   out  1 3 6  10 15 21  28
//
// `threads` is from 1 to 1024. There can be more pieces than a block has threads.
//
// Budget: at most three launches, all with blocks of `threads`; no atomics. Dynamic shared memory
// for at most two ints for each thread, and two more in case you keep the carry there. Each value
// is loaded at most twice, coalesced. A whole block scans the totals, and not one thread.
// Read first: "Scan of any length" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include "support/hip_check.hpp"

// TODO: three kernels. They can share a __device__ function that scans within a block.

void launch(int* out, const int* in, int* totals, int count, int threads) {
  // TODO: scan the pieces, scan their totals, and add each piece's start to it.
}
