// The best tile depends on the GPU, and a dynamic tile lets one binary try them all. A large one
// needs the opt-in (allow_shared_bytes, in ../support/device.hpp) and leaves room for fewer blocks.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdio>
#include <string>
#include <vector>

#include "05_dynamic_tile.hpp"
#include "runner.hpp"
#include "support/device.hpp"

inline int blocks_per_multiprocessor(const Device& device, int threads, size_t bytes) {
  allow_shared_bytes(device, transpose_dynamic<false>, bytes);
  int blocks = 0;
  HIP_CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, transpose_dynamic<false>, threads,
                                                         bytes));
  return blocks;
}

inline void lesson_large_tiles(Runner& run) {
  const size_t limit = shared_memory_limit(run.device);
  std::printf("     a block may have %zu bytes, or %zu by opting in\n",
              run.device.properties.sharedMemPerBlock, limit);
  const std::vector<int> sweep{8, 16, 32, 48, 64, 96, 128};
  for (const int side : run.chosen_tile ? std::vector<int>{run.tile()} : sweep) {
    const size_t bytes = sizeof(float) * side * padded_pitch(side);
    std::string step = "tile " + std::to_string(side) + ", " + std::to_string(bytes) + " bytes";
    if (run.device.is_gpu() && bytes <= limit) {
      const int blocks = blocks_per_multiprocessor(run.device, side * 8, bytes);
      step += ", " + std::to_string(blocks) + " blocks at once";
    }
    run.transpose(step, dynamic_tile_with(run.device, side, padded_pitch(side)));
  }
}
