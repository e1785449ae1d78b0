// Grids with one block for each patch of a matrix.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdint>
#include <stdexcept>

#include "shape.hpp"

constexpr int default_tile_side = 64;
constexpr int largest_tile_side = 128;

// x counts patches down the input, so that consecutive blocks write adjacent output. y counts them
// across, and carries into z because it stops at 65,535.
inline dim3 grid_of(std::size_t down, std::size_t across) {
  if (down == 0 || across == 0) return {0, 0, 0};
  const std::size_t layers = across / 65535 + 1;
  if (down > INT32_MAX || layers > 65535) {
    throw std::runtime_error(
        "this shape needs more blocks than a grid holds. Choose a larger tile.");
  }
  const std::size_t per_layer = (across + layers - 1) / layers;
  return {static_cast<unsigned>(down), static_cast<unsigned>(per_layer),
          static_cast<unsigned>(layers)};
}

inline dim3 grid_of_patches(Shape shape, int height, int width) {
  return grid_of((shape.rows + height - 1) / height, (shape.cols + width - 1) / width);
}
