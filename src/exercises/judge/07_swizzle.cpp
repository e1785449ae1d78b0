#include "transposes.hpp"

namespace judge {

void try_small_inputs() {
  try_ragged_transposes(0);
  try_transpose(64, 96, 32, 0).no_conflicts();
}

void try_large_input() {
  try_transpose(8192, 8192, 32, 0);
}

}  // namespace judge
