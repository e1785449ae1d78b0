#pragma once

__device__ inline int from_mirror_thread(int value) {
  __shared__ int tile[64];
  tile[threadIdx.x] = value;
  __syncthreads();
  return tile[63 - threadIdx.x];
}
