// What a program says about its run.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdio>
#include <vector>

#include "device.hpp"
#include "shape.hpp"
#include "timer.hpp"

inline void print_launch(Shape shape, dim3 grid, dim3 block, int side, int pitch,
                         std::size_t shared_bytes) {
  std::printf("matrix    %s floats\n", shape.text().c_str());
  if (shape.empty()) {
    std::printf("grid      none: the matrix is empty\n");
  } else {
    std::printf("grid      %u x %u x %u blocks\n", grid.x, grid.y, grid.z);
  }
  std::printf("block     %u x %u threads\n", block.x, block.y);
  std::printf("shared    %d rows x %d floats x %zu bytes = %zu bytes per block\n", side, pitch,
              sizeof(float), shared_bytes);
}

inline void print_if_small(const char* title, const std::vector<float>& matrix, Shape shape) {
  if (shape.empty() || shape.rows > 16 || shape.cols > 16) return;
  std::printf("%s\n", title);
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    std::printf("%4.0f%s", matrix[i], (i + 1) % shape.cols == 0 ? "\n" : "");
  }
}

inline void print_cache_note(const Device& device, std::size_t matrix_bytes) {
  if (matrix_bytes > device.cache_bytes()) return;
  const std::size_t side = device.side_beyond_cache();
  std::printf("note      the matrix fits in the %zu MiB cache; for memory speed, try %zu %zu\n",
              device.cache_bytes() >> 20, side, side);
}

inline void print_speed(std::size_t bytes, double seconds, double copy_seconds) {
  std::printf("speed     %.1f GB/s, %.3f of a device copy (%.1f GB/s)\n",
              gigabytes_per_second(bytes, seconds), copy_seconds / seconds,
              gigabytes_per_second(bytes, copy_seconds));
}
