// Transposes a matrix through a tile of dynamic shared memory. The kernel is in kernel.hpp.
#include <hip/hip_runtime.h>

#include <cstddef>
#include <vector>

#include "support/command_line.hpp"
#include "support/device.hpp"
#include "support/device_buffer.hpp"
#include "support/hip_check.hpp"
#include "support/kernel.hpp"
#include "support/memory_budget.hpp"
#include "support/print.hpp"
#include "support/timer.hpp"
#include "support/verify.hpp"

constexpr const char* usage = R"(usage: exe [ROWS COLS] [--tile N]
Transposes a matrix of floats through dynamic shared memory, and verifies the result.
  ROWS COLS  the input's shape (default 1000 600); up to 16 a side, it is printed
  --tile N   the tile's side, 1 to 128 (default 64)
Exit status: 0 passed, 1 wrong result or run-time failure, 2 bad usage.
)";

static int run_sample(const CommandLine& command_line) {
  const Shape shape = command_line.shape.value_or(Shape{1000, 600});
  const TileLayout layout =
      padded_tile(command_line.number("tile", 1, largest_tile_side).value_or(default_tile_side));
  const std::size_t bytes = shape.elements() * sizeof(float);

  const Device device = current_device();
  device.print();
  require_memory(device, bytes);
  print_launch(shape, layout);

  // Allocate: h_ is on the host, d_ on the device.
  const std::vector<float> h_in = numbered_matrix(shape);
  std::vector<float> h_out(shape.elements());
  const DeviceBuffer<float> d_in(shape.elements());
  const OutputBuffer<float> d_out(shape.elements());

  // Copy in, launch, copy back. The launch returns at once; the second copy waits for the kernel.
  HIP_CHECK(hipMemcpy(d_in.data(), h_in.data(), bytes, hipMemcpyHostToDevice));
  launch_transpose(device, d_out.data(), d_in.data(), shape, layout);
  HIP_CHECK(hipMemcpy(h_out.data(), d_out.data(), bytes, hipMemcpyDeviceToHost));

  // Verify against the CPU.
  print_if_small("input", h_in, shape);
  print_if_small("output", h_out, shape.transposed());
  const Verdict verdict = verify_transpose(h_out.data(), h_in.data(), shape, d_out.guards_intact());

  // Only a right answer on a real GPU has a speed worth showing.
  if (verdict.passed() && device.is_gpu() && !shape.empty()) {
    const double seconds = seconds_per_call(
        [&] { launch_transpose(device, d_out.data(), d_in.data(), shape, layout); });
    print_speed(bytes, seconds, seconds_per_copy(d_out.data(), d_in.data(), bytes));
    print_cache_note(device, bytes);
  }
  return verdict.report();
}

int main(int argc, char** argv) {
  return run_program(argc, argv, usage, {option_with_value("tile")}, run_sample);
}
