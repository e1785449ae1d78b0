// The host side that the mistakes share. In each of them, `// fix:` gives what its line should be.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <vector>

#include "../support/device_buffer.hpp"
#include "../support/verify.hpp"

// A failed kernel makes every later call fail too, so there is nothing to clean up.
inline void exit_on_failure(const char* step, hipError_t status) {
  if (status == hipSuccess) return;
  std::printf("%s failed: %s\nFAILED\n", step, hipGetErrorString(status));
  std::exit(1);
}

// Calls launch(out, in) for a side x side matrix, and says what came of it.
inline int try_transpose(std::size_t side, void (*launch)(float*, const float*)) try {
  const Shape shape{side, side};
  const std::vector<float> h_in = numbered_matrix(shape);
  const DeviceBuffer<float> d_in(h_in);
  const OutputBuffer<float> d_out(shape.elements());
  launch(d_out.data(), d_in.data());
  exit_on_failure("the launch", hipGetLastError());
  exit_on_failure("the kernel", hipDeviceSynchronize());
  const std::vector<float> h_out = copy_to_host(d_out.data(), shape.elements());
  return verify_transpose(h_out.data(), h_in.data(), shape, d_out.guards_intact()).report();
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
