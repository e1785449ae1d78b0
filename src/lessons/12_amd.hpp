// A layout that is free of conflicts on NVIDIA need not be on AMD, which serves other lanes
// together. This transposes 16-byte elements. Compare: make lessons PLATFORM=cpu ARCH=gfx942
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdio>
#include <vector>

#include "runner.hpp"
#include "support/device.hpp"
#include "support/device_buffer.hpp"
#include "support/verify.hpp"

struct alignas(16) Pixel {
  unsigned red, green, blue, alpha;
};

__device__ inline unsigned pixel_slot(unsigned row, unsigned col, bool padded) {
  return padded ? row * 17 + col : row * 16 + (col ^ row);
}

static __global__ void transpose_pixels(Pixel* out, const Pixel* in, unsigned rows, unsigned cols,
                                        bool padded) {
  HIP_DYNAMIC_SHARED(Pixel, pixels)
  const unsigned top = blockIdx.y * 16;
  const unsigned left = blockIdx.x * 16;
  const unsigned x = threadIdx.x;
  const unsigned y = threadIdx.y;
  if (top + y < rows && left + x < cols) {
    pixels[pixel_slot(y, x, padded)] = in[(top + y) * cols + left + x];
  }
  __syncthreads();
  if (left + y < cols && top + x < rows) {
    out[(left + y) * rows + top + x] = pixels[pixel_slot(x, y, padded)];
  }
}

inline Verdict verify_pixels(unsigned rows, unsigned cols, bool padded) {
  const Shape shape{rows, cols};
  std::vector<Pixel> h_in(shape.elements());
  for (unsigned i = 0; i < h_in.size(); ++i) h_in[i] = {i, i + 1, i + 2, i + 3};
  const DeviceBuffer<Pixel> d_in(h_in);
  const OutputBuffer<Pixel> d_out(shape.elements());

  const size_t bytes = sizeof(Pixel) * 16 * (padded ? 17 : 16);
  hipLaunchKernelGGL(transpose_pixels, dim3((cols + 15) / 16, (rows + 15) / 16), dim3(16, 16),
                     bytes, nullptr, d_out.data(), d_in.data(), rows, cols, padded);
  HIP_CHECK(hipGetLastError());

  const std::vector<Pixel> h_out = copy_to_host(d_out.data(), shape.elements());
  return verify_transpose(h_out.data(), h_in.data(), shape, d_out.guards_intact());
}

inline void lesson_amd(Runner& run) {
  std::printf("     a warp has %d lanes, and a block may have %zu bytes at most\n",
              run.device.properties.warpSize, shared_memory_limit(run.device));
  run.check("16-byte elements, padded", [] { return verify_pixels(64, 48, true); });
  run.check("16-byte elements, swizzled", [] { return verify_pixels(64, 48, false); });
}
