#include "transposes.hpp"

namespace judge {

void try_small_inputs() {
  try_ragged_transposes(1);
  try_transpose(35, 34, 33, 1);  // The first patch with more elements than a block has threads.
  try_transpose(50, 70, 40, 1);
  // Each side of 48 KiB. An opt-in lasts, so smaller tiles must come first.
  try_transpose(110, 110, 110, 1);
  try_transpose(111, 111, 111, 1);
  try_transpose(112, 112, 112, 1).no_conflicts(3);  // Narrow blocks cannot avoid a few.
  try_transpose(121, 130, 120, 1);
  try_transpose(130, 125, 115, 1);
}

void try_large_input() {
  try_transpose(8192, 8192, 120, 1);
}

}  // namespace judge
