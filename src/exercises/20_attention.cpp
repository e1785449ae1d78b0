// Attention. `q` has a row for each query; `k` and `v` have a row for each key; `out` has a row for
// each query. Every row is `depth` floats long. For query i, and every key j:
//
//   score[j] = (the sum, over col, of q[i][col] * k[j][col]) / sqrt(depth)
//   share[j] = the softmax of those scores, as in exercise 17
//   out[i]   = the sum, over j, of share[j] * (row j of v)
//
//   q  0    k  1    v  10    out  20        the scores are 0 and 0, so the shares are equal
//      9       2       30         29.998    the scores are 9 and 18
//
// Give each `side` queries a block, which steps through the keys `side` at a time. `side` is from 1
// to 32, `depth` is from 1 to 64, and there can be any number of keys. A score can be too large, or
// too negative, for expf. A result must be right to one part in 1000.
//
// Budget: a block loads each of its queries, each key and each value once, coalesced, and stores
// each result once; dynamic shared memory for at most four side x depth tiles and two side x side
// tiles, each with one spare column; no atomics; no bank conflict at side 32 and depth 64.
// Read first: "Attention" in docs/patterns.md.
#include <hip/hip_runtime.h>

#include <cmath>

#include "support/hip_check.hpp"

__global__ void attend(float* out, const float* q, const float* k, const float* v, int queries,
                       int keys, int depth, int side) {
  // TODO: for each tile of keys: scores, then weights, then the running sums.
}

void launch(float* out, const float* q, const float* k, const float* v, int queries, int keys,
            int depth, int side) {
  // TODO: the bytes hold every tile, and do not grow with the keys.
}
