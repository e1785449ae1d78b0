// What the four tiled transposes are all held to.
#pragma once

#include "trial.hpp"

void launch(float* out, const float* in, int rows, int cols, int side);

namespace judge {

inline Budget try_transpose(int rows, int cols, int side, int spare_columns) {
  announce("rows = %d, cols = %d, side = %d", rows, cols, side);
  Array<float> in("in", rows, cols);
  Array<float> out("out", cols, rows);
  in.randomise();
  for (int row = 0; row < rows; ++row) {
    for (int col = 0; col < cols; ++col) out.expected(col, row) = in.at(row, col);
  }
  const Budget budget = run([&] { launch(out.device(), in.device(), rows, cols, side); }, in, out);
  budget.through_shared(in.bytes());
  budget.block_for_each_patch(rows, cols, side);
  budget.dynamic_bytes(sizeof(float) * std::min(side, rows) * std::min(side, cols),
                       sizeof(float) * side * (side + spare_columns));
  const bool whole_sectors = rows % 8 == 0 && cols % 8 == 0 && side % 8 == 0;
  if (whole_sectors) budget.sectors(2 * in.bytes() / 32);
  if (whole_sectors) budget.between_threads(rows * cols / 8);  // A load may take 4 floats.
  return budget;
}

inline void try_ragged_transposes(int spare_columns) {
  try_transpose(1, 1, 1, spare_columns);
  try_transpose(2, 2, 2, spare_columns);
  try_transpose(2, 3, 2, spare_columns);
  try_transpose(5, 4, 3, spare_columns);
  try_transpose(1, 40, 8, spare_columns);
  try_transpose(40, 1, 16, spare_columns);
  try_transpose(48, 32, 16, spare_columns);
  try_transpose(50, 37, 24, spare_columns);
  try_transpose(33, 70, 32, spare_columns);
}

}  // namespace judge
