// What the multiplies that fetch through a ring of buffers are all held to.
#pragma once

#include "products.hpp"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#error "asynchronous copies need sm_80 or later"
#endif

namespace judge {

// `launch` is the answer's. A GPU with less shared memory than an H100 gets fewer stages.
template <typename T>
Budget try_ring(void (*launch)(float*, const T*, const T*, int, int, int, int), int rows, int cols,
                int depth, int stages, int spare_columns) {
  const Product<T> product{rows, cols, depth};
  int most_bytes = 0;
  HIP_CHECK(hipDeviceGetAttribute(&most_bytes, hipDeviceAttributeSharedMemPerBlockOptin, 0));
  stages = std::min(stages, most_bytes / product.bytes_of_tiles(spare_columns));
  announce("rows = %d, cols = %d, depth = %d, stages = %d", rows, cols, depth, stages);
  const Budget budget = product.try_with(
      [&](float* c, const T* a, const T* b) { launch(c, a, b, rows, cols, depth, stages); });
  budget.dynamic_bytes(stages * product.bytes_of_tiles(0),
                       stages * product.bytes_of_tiles(spare_columns));
  budget.barriers_in_a_block(depth / product.step + 1, "in a ring, a step needs only one");
  budget.copied_asynchronously(product.bytes_fetched());
  if (depth / product.step >= stages) budget.batches_left_by_a_wait(stages - 2);
  return budget;
}

}  // namespace judge
