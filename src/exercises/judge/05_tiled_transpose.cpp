#include "transposes.hpp"

namespace judge {

void try_small_inputs() {
  try_ragged_transposes(1);
  try_transpose(64, 96, 32, 1);
}

void try_large_input() {
  try_transpose(8192, 8192, 32, 1);
}

}  // namespace judge
