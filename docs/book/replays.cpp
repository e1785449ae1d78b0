// Launches one lesson's kernel on an input that is small enough to watch. build.sh records it.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <exception>
#include <functional>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "lessons/02_naive.hpp"
#include "lessons/04_static_tile.hpp"
#include "lessons/05_dynamic_tile.hpp"
#include "lessons/07_two_arrays.hpp"
#include "lessons/11_sums_and_histograms.hpp"

// Each of these has a function called launch.
namespace one_buffer {
#include "lessons/patterns/14_block_scan.cpp"
}
namespace two_buffers {
#include "exercises/solutions/14_block_scan.cpp"
}
namespace bitonic {
#include "lessons/patterns/18_bitonic_sort.cpp"
}

namespace {

void transpose(std::size_t side, const Launch& launch) {
  const Shape shape{side, side};
  const DeviceBuffer<float> in(numbered_matrix(shape));
  const DeviceBuffer<float> out(shape.elements());
  fill_with_nans(out.data(), shape.elements() * sizeof(float));
  launch(out.data(), in.data(), shape);
}

void transpose_naively(float* out, const float* in, Shape shape) {
  const auto threads = static_cast<unsigned>(shape.elements());
  hipLaunchKernelGGL(transpose_naive, 1, threads, 0, nullptr, out, in, shape.rows, shape.cols);
}

void multiply_in_two_rounds() {
  const DeviceBuffer<float> a(numbered_matrix({4, 8}, 5));
  const DeviceBuffer<float> b(numbered_matrix({8, 4}, 7));
  const DeviceBuffer<float> c(16);
  fill_with_nans(c.data(), 16 * sizeof(float));
  hipLaunchKernelGGL(multiply, 1, dim3(4, 4), 32 * sizeof(float), nullptr, c.data(), a.data(),
                     b.data(), 4, 4, 8);
}

void sum(void (*kernel)(unsigned*, const unsigned*, std::size_t), unsigned count, unsigned slots) {
  std::vector<unsigned> values(count);
  std::iota(values.begin(), values.end(), 1);
  const DeviceBuffer<unsigned> in(values);
  const DeviceBuffer<unsigned> total(std::vector<unsigned>{0});
  hipLaunchKernelGGL(kernel, 1, count, slots * sizeof(unsigned), nullptr, total.data(), in.data(),
                     count);
}

void rearrange(void (*launch)(int*, const int*, int, int), int first,
               const std::vector<int>& values) {
  const DeviceBuffer<int> in(values);
  const DeviceBuffer<int> out(values.size());
  fill_with_nans(out.data(), values.size() * sizeof(int));
  launch(out.data(), in.data(), first, static_cast<int>(values.size()));
}

}  // namespace

int main(int count, char** words) try {
  const Device device;
  const std::vector<int> digits{3, 1, 4, 1, 5, 9, 2, 6};
  const std::map<std::string, std::function<void()>> replays{
      {"naive", [] { transpose(8, transpose_naively); }},
      {"tile", [] { transpose(8, static_tile_with(transpose_templated<8>, 8, 8)); }},
      {"unpadded", [&] { transpose(32, dynamic_tile_with(device, 32, 32)); }},
      {"padded", [&] { transpose(32, dynamic_tile_with(device, 32, 33)); }},
      {"swizzled", [&] { transpose(32, dynamic_tile_with<true>(device, 32, 32)); }},
      {"multiply", multiply_in_two_rounds},
      {"tree", [] { sum(sum_by_tree, 16, 16); }},
      {"shuffles", [] { sum(sum_by_shuffles, 64, 2); }},
      {"scan", [&] { rearrange(one_buffer::launch, 8, digits); }},
      {"two_buffers", [&] { rearrange(two_buffers::launch, 8, digits); }},
      {"bitonic", [] {
         rearrange(bitonic::launch, 1, {5, 2, 7, 4, 1, 8, 3, 6});
       }}};
  if (count != 2 || replays.count(words[1]) == 0) {
    std::fprintf(stderr, "replays.cpp has no replay called '%s'\n", count > 1 ? words[1] : "");
    return 2;
  }
  replays.at(words[1])();
  HIP_CHECK(hipGetLastError());
  HIP_CHECK(hipDeviceSynchronize());
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
