// For programs written against version 0.1. Nothing in the project includes this folder.
#pragma once

#include "../../support/report.hpp"
#include "kernel.hpp"

inline void print_launch(Shape shape, TileLayout layout) {
  print_launch(shape, grid_of_patches(shape, layout.side, layout.side), layout.block(), layout.side,
               layout.pitch, layout.bytes());
}
