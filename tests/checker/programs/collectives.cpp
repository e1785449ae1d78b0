// NVIDIA's own CUB and Thrust. Their sound tricks raise no finding, and a fault is named at our
// line.
#include <thrust/execution_policy.h>
#include <thrust/scan.h>

#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_reduce.cuh>

#include "cases.hpp"

CASE(scan_twice, 1, 128, 0) {
  using Scan = cub::BlockScan<int, 128, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Scan::TempStorage storage;
  int value = 1;
  Scan(storage).InclusiveSum(value, value);
  if (!bad) __syncthreads();
  // finds: race on shared memory
  Scan(storage).InclusiveSum(value, value);
  assert(bad || value == (t + 1) * (t + 2) / 2);
}

using WideScan = cub::BlockScan<int, 256>;
static_assert(sizeof(WideScan::TempStorage) == 1184);

__global__ void count_up(int* data) {
  extern __shared__ __align__(16) char memory[];
  // finds: shared access out of bounds
  WideScan(*reinterpret_cast<WideScan::TempStorage*>(memory)).InclusiveSum(1, data[threadIdx.x]);
}

HOST_CASE(storage_too_small) {
  int* const data = zeros();
  count_up<<<1, 256, bad ? 256 * sizeof(int) : sizeof(WideScan::TempStorage)>>>(data);
  require(bad || first_of(data + 255) == 256);
}

CASE(a_sort_and_a_partial_sum, 1, 64, 0) {
  using Sort = cub::BlockRadixSort<unsigned char, 64, 2>;
  using Reduce = cub::BlockReduce<float, 64>;
  __shared__ union {
    Sort::TempStorage sort;
    Reduce::TempStorage reduce;
  } storage;
  unsigned char keys[2] = {static_cast<unsigned char>(t * 37 % 64),
                           static_cast<unsigned char>(127 - t)};
  Sort(storage.sort).Sort(keys);
  assert(bad || (keys[0] == 2 * t && keys[1] == 2 * t + 1));
  if (!bad) __syncthreads();
  // finds: race on shared memory
  const float sum = Reduce(storage.reduce).Sum(0.5F, 50);
  assert(bad || t != 0 || sum == 25);
}

// It shuffles, so it needs no storage, and it orders no memory.
CASE(a_warp_sum_is_no_barrier, 1, 32, 0) {
  using Reduce = cub::WarpReduce<float>;
  __shared__ Reduce::TempStorage storage;
  __shared__ int tile[32];
  tile[t] = t;
  const float sum = Reduce(storage).Sum(1.F) + Reduce(storage).Sum(2.F);
  if (!bad) __syncwarp();
  // finds: race on shared memory
  data[t] = tile[31 - t];
  assert(t != 0 || sum == 96);
}

__global__ void set_to_one(int* data) {
  data[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

// The scan has several blocks, each of which looks back at those before it.
HOST_CASE(thrust_in_another_stream) {
  constexpr int count = 80 * 256;
  int *const ones = zeros(count), *const sums = zeros(count);
  cudaStream_t side = nullptr;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaDeviceSynchronize();
  set_to_one<<<count / 256, 256>>>(ones);
  // finds: race on global memory
  // says: work in another stream writes there too
  thrust::inclusive_scan(thrust::cuda::par.on(bad ? side : nullptr), ones, ones + count, sums);
  require(bad || first_of(sums + count - 1) == count);
}

CASES_MAIN
