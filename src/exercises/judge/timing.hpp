// Times a right answer on a GPU. The checker's build leaves it out, and is quicker for that.
#pragma once

#include <cstddef>
#include <cstdio>

#include "support/device_buffer.hpp"
#include "support/report.hpp"
#include "support/timer.hpp"

namespace judge {

template <typename Launch>
void time_beside_a_copy(const Launch& launch, size_t bytes_moved) {
  const size_t bytes = bytes_moved / 2;
  const DeviceBuffer<char> d_from(bytes);
  const DeviceBuffer<char> d_to(bytes);
  const double seconds = seconds_per_call(launch);
  std::printf("time      %.3f ms\n", seconds * 1e3);
  print_speed(bytes, seconds, seconds_per_copy(d_to.data(), d_from.data(), bytes));
}

inline double teraflops(int rows, int cols, int depth, double seconds) {
  return 2.0 * rows * cols * depth / seconds / 1e12;
}

// Returns the seconds.
template <typename Launch>
double time_multiply(const Launch& launch, int rows, int cols, int depth) {
  const double seconds = seconds_per_call(launch);
  std::printf("time      %.3f ms, %.1f TFLOP/s\n", seconds * 1e3,
              teraflops(rows, cols, depth, seconds));
  return seconds;
}

}  // namespace judge
