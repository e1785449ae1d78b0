// What the sample leaves out: its arguments, and what it prints about its launch.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdio>

#include "command_line.hpp"
#include "device.hpp"
#include "device_buffer.hpp"
#include "grid.hpp"
#include "hip_check.hpp"
#include "memory_budget.hpp"
#include "report.hpp"
#include "timer.hpp"
#include "verify.hpp"

inline int run_with_shape_and_tile(int argc, char** argv,
                                   int (*sample)(const Device&, Shape, int side)) {
  constexpr const char* usage = R"(usage: exe [ROWS COLS] [--tile N]
Transposes a matrix of floats through dynamic shared memory, and verifies the result.
  ROWS COLS  the input's shape (default 1000 600); up to 16 a side, it is printed
  --tile N   the tile's side, 1 to 128 (default 64)
Exit status: 0 passed, 1 wrong result or run-time failure, 2 bad usage.
)";
  return run_program(argc, argv, usage, {option_with_value("tile")}, [&](const CommandLine& line) {
    const Shape shape = line.shape.value_or(Shape{1000, 600});
    const int side = line.number("tile", 1, largest_tile_side).value_or(default_tile_side);
    const Device device = current_device();
    device.print();
    require_memory(device, shape.elements() * sizeof(float));
    return sample(device, shape, side);
  });
}

template <typename Launch>
void print_speed_on_gpu(const Device& device, const Launch& launch, void* d_out, const void* d_in,
                        std::size_t bytes) {
  if (!device.is_gpu() || bytes == 0) return;
  const double seconds = seconds_per_call(launch);
  print_speed(bytes, seconds, seconds_per_copy(d_out, d_in, bytes));
  print_cache_note(device, bytes);
}
