// Runs for the replay to show. The first argument names one.
#include <cuda_pipeline.h>
#include <cuda_runtime.h>

#include <numeric>
#include <string>
#include <vector>

#include <kernelcheck/tally.hpp>

// </script><img src=x onerror="document.title = 'markup'"> must stay text.
__global__ void race(float* out, const float* in) {
  __shared__ float tile[4][5];
  tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * 4 + threadIdx.x];
  out[threadIdx.y * 4 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void overrun(const float* in) {
  extern __shared__ float row[];
  row[threadIdx.x] = in[threadIdx.x];
}

__global__ void shift(float* out, const float* in, int distance) {
  out[threadIdx.x] = in[static_cast<int>(threadIdx.x) + distance];
}

__global__ void unset_in_a_late_block(float* out, const float* in, const float* fresh) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = blockIdx.x == 700 ? fresh[threadIdx.x] : in[i];
}

__global__ void pending(float* out, const float* in) {
  __shared__ float row[8];
  __pipeline_memcpy_async(&row[threadIdx.x], &in[threadIdx.x], sizeof(float));
  __pipeline_commit();
  __syncthreads();
  out[threadIdx.x] = row[7 - threadIdx.x];
}

__global__ void leave_early(float* out) {
  if (threadIdx.x >= 6) return;
  __syncthreads();
  out[threadIdx.x] = 1;
}

__global__ void costs(float* out, const float* in) {
  __shared__ float4 wide[256];
  __shared__ float narrow[2048];
  const unsigned t = threadIdx.x;
  narrow[t * 32] = in[t * 3];
  wide[t * 2] = reinterpret_cast<const float4*>(in)[t];
  __syncthreads();
  const float4 four = wide[t / 2 * 4];
  out[t * 16] = narrow[t / 4 * 32] + four.x + four.w;
}

__global__ void carved(float* out, const float* in) {
  extern __shared__ double memory[];
  double* const halves = memory;
  short* const counts = reinterpret_cast<short*>(memory + 12);
  halves[threadIdx.y * 6 + threadIdx.x] = in[threadIdx.y * 4 + threadIdx.x] / 2.0;
  counts[threadIdx.y * 4 + threadIdx.x] = static_cast<short>(-1 - threadIdx.x);
  __syncthreads();
  out[threadIdx.y * 4 + threadIdx.x] = static_cast<float>(halves[1] + counts[1]);
}

__global__ void swap_pairs(float* out, const float* in) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const float value = __shfl_xor_sync(0xFFFFFFFF, in[i], 1);
  out[63 - i] = value;
}

__global__ void scatter_for_long(float* out, const float* in) {
  float sum = 0;
  for (unsigned k = 0; k < 1200; ++k) sum += in[(threadIdx.x * threadIdx.x + k) * 7919 % 32000];
  out[threadIdx.x] = sum;
}

float* allocation(std::size_t count) {
  float* start = nullptr;
  return cudaMalloc(&start, count * sizeof(float)) == cudaSuccess ? start : nullptr;
}

int main(int, char** words) {
  std::vector<float> numbers(32000);
  std::iota(numbers.begin(), numbers.end(), 100.0F);
  float* const in = allocation(32000);
  float* const out = allocation(32000);
  float* const fresh = allocation(64);
  if (cudaMemcpy(in, numbers.data(), 128000, cudaMemcpyHostToDevice) != cudaSuccess) return 1;

  const std::string name = words[1];
  if (name == "race") race<<<1, dim3(4, 4)>>>(out, in);
  if (name == "overrun") overrun<<<1, 8, 24>>>(in);
  if (name == "underrun") shift<<<1, 8>>>(out, fresh, -2);
  if (name == "beyond") shift<<<1, 8>>>(out, in, 31996);
  if (name == "unset") unset_in_a_late_block<<<1000, 32>>>(out, in, fresh);
  if (name == "pending") pending<<<1, 8>>>(out, in);
  if (name == "barrier") leave_early<<<1, 8>>>(out);
  if (name == "costs") costs<<<1, 64>>>(out, in);
  if (name == "carved") carved<<<1, dim3(4, 2), 112>>>(out, in);
  if (name == "long") scatter_for_long<<<1, 1024>>>(out, in);
  if (name == "launches") {
    swap_pairs<<<2, 32>>>(fresh, in);
    swap_pairs<<<2, 32>>>(out, fresh);
  }
  if (name == "scenes") {
    for (const std::size_t merit : {1, 3, 3, 2}) {
      static int number = 0;
      kernelcheck::begin_scene(("<b>scene " + std::to_string(++number)).c_str());
      swap_pairs<<<2, 32>>>(out, in);
      kernelcheck::end_scene(merit);
    }
  }
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
