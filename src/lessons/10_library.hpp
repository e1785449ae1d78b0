// The sample's kernel matches a copy only on large, aligned matrices. The library, in
// ../dynamic_shared, keeps that speed when rows are ragged or short.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <vector>

#include <dynamic_shared/transpose.hpp>

#include "05_dynamic_tile.hpp"
#include "runner.hpp"

// A transpose swaps two axes, and permute puts any axes in any order. This cuts the planes of an
// image into patches: [colour][down][row][across][col] becomes [down][across][colour][row][col].
inline Verdict cut_into_patches() {
  constexpr std::size_t colours = 3, down = 2, across = 4, side = 14;
  const std::vector<float> image = numbered_matrix({colours * down * side, across * side});
  const DeviceBuffer<float> d_image(image);
  const OutputBuffer<float> d_patches(image.size());
  HIP_CHECK(dynamic_shared::permute(d_patches.data(), d_image.data(),
                                    {colours, down, side, across, side}, {1, 3, 0, 2, 4}));

  const auto pixel = [&](std::size_t patch, std::size_t i) {
    const std::size_t colour = i / (side * side);
    const std::size_t row = patch / across * side + i / side % side;
    const std::size_t col = patch % across * side + i % side;
    return image[(colour * down * side + row) * across * side + col];
  };
  return verify(copy_to_host(d_patches.data(), image.size()).data(),
                {down * across, colours * side * side}, d_patches.guards_intact(), pixel);
}

inline void lesson_library(Runner& run) {
  const int side = run.tile();
  const Shape usual = run.shape();
  std::vector<Shape> shapes{usual};
  if (!run.chosen_shape) {
    shapes.insert(shapes.end(), {{usual.rows - 1, usual.cols + 1}, {usual.elements() / 4, 3}});
  }
  for (const Shape shape : shapes) {
    run.transpose("sample", shape, dynamic_tile_with(run.device, side, padded_pitch(side)));
    run.transpose("library", shape, [](float* out, const float* in, Shape of) {
      HIP_CHECK(dynamic_shared::transpose(out, in, of.rows, of.cols));
    });
  }
  run.check("permute, an image into patches", cut_into_patches);
}
