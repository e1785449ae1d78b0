// The GPUs that the cpu platform can stand in for.
#pragma once

#include <charconv>
#include <cstddef>
#include <string_view>

namespace hip_cpu {

// The most that one multiprocessor holds at a time, and how many of them the GPU has.
struct Multiprocessor {
  std::size_t shared_bytes;
  int threads, blocks, count;
};

struct Model {
  const char* name;
  bool amd;
  int major, minor;    // The compute capability.
  const char* family;  // The macro that AMD's compiler defines for it, or null.
  unsigned lanes;
  std::size_t shared_bytes, opt_in_bytes;  // For one block: by default, and at most.
  Multiprocessor multiprocessor;
  std::size_t line_bytes;  // The piece in which global memory moves.
  unsigned banks;
  // Adjacent lanes are served together, except that some GPUs regroup a 16-byte read. This gives
  // the group of lanes 0-3, 4-7 and so on to 31.
  const char* wide_read_groups;
  const char* banks_borrowed_from;  // Where no readings of this GPU's own are known.
  const char* product;
  int l2_kib;
};

inline constexpr std::size_t kib = 1024;

// NVIDIA's limits are those of its cuda::arch_traits. sm_88 borrows its product from sm_87. On
// gfx1030 and later, HIP counts a pair of compute units as one multiprocessor.
// AMD's groups are from docs/empirical-lds in nod-ai/amd-shark-ai (Apache-2.0).
// clang-format off
inline constexpr Model models[] = {
    {"sm_90",   false,  9, 0, nullptr,     32,  48 * kib, 227 * kib, {228 * kib, 2048, 32, 132},  32, 32, nullptr,    nullptr,"H100 SXM",     51200},
    {"sm_60",   false,  6, 0, nullptr,     32,  48 * kib,  48 * kib, { 64 * kib, 2048, 32,  56},  32, 32, nullptr,    "sm_90","P100",          4096},
    {"sm_61",   false,  6, 1, nullptr,     32,  48 * kib,  48 * kib, { 96 * kib, 2048, 32,  28},  32, 32, nullptr,    "sm_90","GTX 1080 Ti",   2816},
    {"sm_70",   false,  7, 0, nullptr,     32,  48 * kib,  96 * kib, { 96 * kib, 2048, 32,  80},  32, 32, nullptr,    "sm_90","V100",          6144},
    {"sm_75",   false,  7, 5, nullptr,     32,  48 * kib,  64 * kib, { 64 * kib, 1024, 16,  40},  32, 32, nullptr,    "sm_90","T4",            4096},
    {"sm_80",   false,  8, 0, nullptr,     32,  48 * kib, 163 * kib, {164 * kib, 2048, 32, 108},  32, 32, nullptr,    "sm_90","A100",         40960},
    {"sm_86",   false,  8, 6, nullptr,     32,  48 * kib,  99 * kib, {100 * kib, 1536, 16,  82},  32, 32, nullptr,    "sm_90","RTX 3090",      6144},
    {"sm_87",   false,  8, 7, nullptr,     32,  48 * kib, 163 * kib, {164 * kib, 1536, 16,  16},  32, 32, nullptr,    "sm_90","AGX Orin",      4096},
    {"sm_88",   false,  8, 8, nullptr,     32,  48 * kib,  99 * kib, {100 * kib, 1536, 16,  16},  32, 32, nullptr,    "sm_90","AGX Orin",      4096},
    {"sm_89",   false,  8, 9, nullptr,     32,  48 * kib,  99 * kib, {100 * kib, 1536, 24, 128},  32, 32, nullptr,    "sm_90","RTX 4090",     73728},
    {"sm_100",  false, 10, 0, nullptr,     32,  48 * kib, 227 * kib, {228 * kib, 2048, 32, 148},  32, 32, nullptr,    "sm_90","B200",        129024},
    {"sm_110",  false, 11, 0, nullptr,     32,  48 * kib, 227 * kib, {228 * kib, 1536, 24,  20},  32, 32, nullptr,    "sm_90","AGX Thor",     32768},
    {"sm_120",  false, 12, 0, nullptr,     32,  48 * kib,  99 * kib, {100 * kib, 1536, 24, 170},  32, 32, nullptr,    "sm_90","RTX 5090",     98304},
    {"gfx90a",  true,   9, 0, "__GFX9__",  64,  64 * kib,  64 * kib, { 64 * kib, 2048, 32, 104},  64, 32, "01231032", "gfx942","MI210",         8192},
    {"gfx942",  true,   9, 4, "__GFX9__",  64,  64 * kib,  64 * kib, { 64 * kib, 2048, 32, 304}, 128, 32, "01231032", nullptr,"MI300X",        4096},
    {"gfx950",  true,   9, 5, "__GFX9__",  64, 160 * kib, 160 * kib, {160 * kib, 2048, 32, 256}, 128, 64, "01101001", nullptr,"MI350X",        4096},
    {"gfx1030", true,  10, 3, "__GFX10__", 32,  64 * kib,  64 * kib, { 64 * kib, 2048, 32,  40}, 128, 32, "01231032", "gfx1100","RX 6900 XT",    4096},
    {"gfx1100", true,  11, 0, "__GFX11__", 32,  64 * kib,  64 * kib, { 64 * kib, 2048, 32,  48}, 128, 32, "01231032", nullptr,"W7900",         6144},
    {"gfx1201", true,  12, 0, "__GFX12__", 32,  64 * kib,  64 * kib, { 64 * kib, 2048, 32,  32}, 128, 32, nullptr,    nullptr,"RX 9070 XT",    8192},
};
// clang-format on

inline constexpr unsigned most_lanes = 64;
inline constexpr unsigned most_threads = 1024;

// The newest NVIDIA model that is no newer than sm_<number>, or else the oldest.
inline const Model* nearest_nvidia_model(unsigned number) {
  const auto number_of = [](const Model& model) {
    return unsigned(10 * model.major + model.minor);
  };
  const Model* nearest = &models[1];
  for (const Model& model : models) {
    const bool is_nearer = number_of(model) <= number && number_of(model) > number_of(*nearest);
    if (!model.amd && is_nearer) nearest = &model;
  }
  return nearest;
}

// Null if there is none. An sm_ that is not listed, such as sm_90a, gets its nearest relative.
inline const Model* model_named(std::string_view name) {
  for (const Model& model : models) {
    if (name == model.name) return &model;
  }
  if (name.substr(0, 3) != "sm_") return nullptr;
  if (name.back() >= 'a' && name.back() <= 'z') name.remove_suffix(1);
  unsigned number = 0;
  const auto [end, error] = std::from_chars(name.data() + 3, name.data() + name.size(), number);
  const bool is_number = error == std::errc{} && end == name.data() + name.size();
  return is_number ? nearest_nvidia_model(number) : nullptr;
}

}  // namespace hip_cpu
