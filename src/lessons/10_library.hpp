// The sample's kernel matches a copy only on large, aligned matrices. The library, in
// ../dynamic_shared, keeps that speed when rows are ragged or short.
#pragma once

#include <hip/hip_runtime.h>

#include <vector>

#include <dynamic_shared/transpose.hpp>

#include "05_dynamic_tile.hpp"
#include "runner.hpp"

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
}
