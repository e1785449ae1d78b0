// The GPUs that the cpu platform can stand in for.
#pragma once

#include <cstddef>

namespace hip_cpu {

struct Model {
  const char* name;
  bool amd;
  unsigned lanes;
  std::size_t shared_bytes, opt_in_bytes;  // For one block: by default, and at most.
  std::size_t line_bytes;                  // The piece in which global memory moves.
  unsigned banks;
  // Adjacent lanes are served together, except that some GPUs regroup a 16-byte read. This gives
  // the group of lanes 0-3, 4-7 and so on to 31.
  const char* wide_read_groups;
  const char* banks_borrowed_from;  // Where no readings of this GPU's own are known.
};

inline constexpr std::size_t kib = 1024;

// AMD's groups are from docs/empirical-lds in nod-ai/amd-shark-ai (Apache-2.0).
inline constexpr Model models[] = {
    {"sm_90", false, 32, 48 * kib, 227 * kib, 32, 32, nullptr, nullptr},
    {"gfx90a", true, 64, 64 * kib, 64 * kib, 64, 32, "01231032", "gfx942"},
    {"gfx942", true, 64, 64 * kib, 64 * kib, 128, 32, "01231032", nullptr},
    {"gfx950", true, 64, 160 * kib, 160 * kib, 128, 64, "01101001", nullptr},
    {"gfx1030", true, 32, 64 * kib, 64 * kib, 128, 32, "01231032", "gfx1100"},
    {"gfx1100", true, 32, 64 * kib, 64 * kib, 128, 32, "01231032", nullptr},
    {"gfx1201", true, 32, 64 * kib, 64 * kib, 128, 32, nullptr, nullptr},
};

inline constexpr unsigned most_lanes = 64;
inline constexpr unsigned most_threads = 1024;

}  // namespace hip_cpu
