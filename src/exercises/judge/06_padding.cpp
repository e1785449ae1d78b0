#include "transposes.hpp"

namespace judge {

void try_small_inputs() {
  try_ragged_transposes(1);
  const Budget budget = try_transpose(64, 96, 32, 1);
  budget.no_conflicts();
  budget.dynamic_bytes(sizeof(float) * (31 * 33 + 32), sizeof(float) * 32 * 33);  // No swizzle yet.
  try_transpose(93, 93, 31, 1).no_conflicts();
}

void try_large_input() {
  try_transpose(8192, 8192, 32, 1);
}

}  // namespace judge
