// Times the cpu platform and the checker on four kinds of work. docs/checker.md has the figures.
// usage: benchmark [SCALE [ALLOCATIONS]], where SCALE multiplies every size.
// Under `kernelcheck --kernel long_loop`, the last three run unwatched.
#include <hip/hip_runtime.h>
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <deque>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/device_buffer.hpp"

namespace {

constexpr unsigned threads = 256;
constexpr unsigned side = 16;

__global__ void tree_sum(float* sums, const float* in) {
  __shared__ float partial[threads];
  const unsigned t = threadIdx.x;
  partial[t] = in[blockIdx.x * threads + t];
  __syncthreads();
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    if (t < half) partial[t] += partial[t + half];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = partial[0];
}

// c and a have `n` columns and any number of rows, and b is n x n.
__global__ void multiply(float* c, const float* a, const float* b, unsigned n) {
  __shared__ float tile_a[side][side];
  __shared__ float tile_b[side][side];
  const unsigned row = blockIdx.y * side + threadIdx.y;
  const unsigned col = blockIdx.x * side + threadIdx.x;
  float sum = 0;
  for (unsigned start = 0; start < n; start += side) {
    tile_a[threadIdx.y][threadIdx.x] = a[row * n + start + threadIdx.x];
    tile_b[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * n + col];
    __syncthreads();
    for (unsigned k = 0; k < side; ++k) sum += tile_a[threadIdx.y][k] * tile_b[k][threadIdx.x];
    __syncthreads();
  }
  c[row * n + col] = sum;
}

// The sample's kernel, for whole tiles.
__global__ void transpose(float* out, const float* in, unsigned rows, unsigned cols) {
  HIP_DYNAMIC_SHARED(float, tile)
  const unsigned top = blockIdx.x * 64;
  const unsigned left = blockIdx.y * 64;
  for (unsigned row = threadIdx.y; row < 64; row += 8) {
    tile[row * 65 + threadIdx.x] = in[(top + row) * cols + left + threadIdx.x];
  }
  __syncthreads();
  for (unsigned col = threadIdx.y; col < 64; col += 8) {
    out[(left + col) * rows + top + threadIdx.x] = tile[threadIdx.x * 65 + col];
  }
}

__global__ void long_loop(float* out, unsigned rounds) {
  for (unsigned i = 0; i < rounds; ++i) out[i % 2] = static_cast<float>(rounds - i);
}

template <typename Launch>
void measure(const std::string& name, double accesses, const float* d_result, float expected,
             Launch launch) {
  const auto start = std::chrono::steady_clock::now();
  launch();
  HIP_CHECK(hipGetLastError());
  HIP_CHECK(hipDeviceSynchronize());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  if (copy_to_host(d_result, 1)[0] != expected) throw std::runtime_error(name + " is wrong");
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%-36s %7.3f s, %5.0f million accesses a second, peak so far %4ld MiB\n",
              name.c_str(), elapsed.count(), accesses / elapsed.count() / 1e6,
              usage.ru_maxrss / 1024);
}

}  // namespace

int main(int argc, char** argv) try {
  const auto scale = static_cast<unsigned>(argc > 1 ? std::stoul(argv[1]) : 1);
  std::deque<DeviceBuffer<char>> bystanders;
  while (argc > 2 && bystanders.size() < std::stoul(argv[2])) bystanders.emplace_back(1);

  const unsigned count = scale << 20;
  const DeviceBuffer<float> d_in(std::vector<float>(count, 1));
  const DeviceBuffer<float> d_out(count);
  float* const out = d_out.data();
  const float* const in = d_in.data();
  const std::string times = std::to_string(scale) + " x ";

  measure("one thread, " + times + "2^22 stores", 4.0 * count, out, 2,
          [&] { hipLaunchKernelGGL(long_loop, 1, 1, 0, nullptr, out, 4 * count); });
  measure("tree sum, " + times + "2^20 floats", (5 - 1.0 / threads) * count, out, threads,
          [&] { hipLaunchKernelGGL(tree_sum, count / threads, threads, 0, nullptr, out, in); });
  measure("tiled multiply, " + times + "256^3", (side * (4 + 2 * side) + 1.0) * 256 * 256 * scale,
          out, 256, [&] {
            hipLaunchKernelGGL(multiply, dim3(side, side * scale), dim3(side, side), 0, nullptr,
                               out, in, in, 256);
          });
  measure("the sample, " + times + "1024 x 1024", 4.0 * count, out, 1, [&] {
    hipLaunchKernelGGL(transpose, dim3(16 * scale, 16), dim3(64, 8), sizeof(float) * 64 * 65,
                       nullptr, out, in, 1024 * scale, 1024);
  });
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
