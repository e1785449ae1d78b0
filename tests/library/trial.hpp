// One call of the library on random bytes, judged byte by byte, gaps and guard bands included.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <iterator>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

#include <dynamic_shared/transpose.hpp>

#include "support/device_buffer.hpp"
#include "support/verify.hpp"

// An element that may lie at an address its size does not divide.
template <typename Part, int count>
struct Packed {
  Part parts[count];
};

struct alignas(16) Wide {
  double parts[2];
};

// An element that moves in parts never takes the squares kernel.
template <typename T>
constexpr std::size_t kernels_for = std::alignment_of_v<T> == sizeof(T) ? 3 : 2;

struct Trial {
  Shape shape;
  std::size_t in_gap = 0, out_gap = 0;        // Elements between rows.
  std::size_t in_offset = 0, out_offset = 0;  // From the allocation's start, in alignof(T).
  std::size_t guard_bytes = 0;                // After the output. With none, it is exactly sized.
  int tile_budget = 0;  // Gives a small matrix a large one's tiles; 0 leaves it to the library.

  [[nodiscard]] std::string text() const {
    return shape.text() + ", gaps " + std::to_string(in_gap) + " " + std::to_string(out_gap) +
           ", offsets " + std::to_string(in_offset) + " " + std::to_string(out_offset) +
           ", budget " + std::to_string(tile_budget);
  }
};

// Sides lie at and around the edges of the kernels' tiles and of the rule that chooses among them.
inline Trial random_trial(std::mt19937& random, std::size_t element_bytes,
                          std::size_t most_elements) {
  constexpr std::size_t edges[] = {2,   4,   8,   16,  32,  48,   64,  96,
                                   128, 192, 256, 384, 512, 1024, 4096};
  const bool aligned = random() % 4 == 0;
  const std::size_t multiple = aligned ? (128 << random() % 2) / element_bytes : 1;
  const auto side = [&]() -> std::size_t {
    if (aligned) return (1 + random() % 4) * multiple;
    return random() % 3 == 0 ? 1 + random() % 300
                             : edges[random() % std::size(edges)] + random() % 3 - 1;
  };
  const auto sometimes = [&] { return random() % 3 == 0 ? random() % 40 * multiple : 0; };
  Shape shape{};
  do {
    shape = {side(), side()};
  } while (shape.elements() > most_elements);

  return {shape,
          sometimes(),
          sometimes(),
          sometimes(),
          sometimes(),
          random() % 2 * 512,
          random() % 2 == 0 ? 0 : dynamic_shared::detail::largest_tile_budget};
}

struct NoFence {
  NoFence(const void* /*allocation*/, std::size_t /*offset*/, std::size_t /*bytes*/) {}
};

struct TrialResult {
  std::string faults;
  dynamic_shared::detail::Kernel kernel;
};

// A Fence lives for the call, and is told which bytes of the input's allocation are the matrix.
template <typename T, typename Fence = NoFence>
TrialResult run_trial(const Trial& trial) {
  namespace detail = dynamic_shared::detail;
  const auto [rows, cols] = trial.shape;
  const std::size_t in_ld = cols + trial.in_gap;
  const std::size_t out_ld = rows + trial.out_gap;
  const std::size_t in_start = trial.in_offset * alignof(T);
  const std::size_t out_start = trial.out_offset * alignof(T);

  std::vector<unsigned char> h_in(in_start + ((rows - 1) * in_ld + cols) * sizeof(T));
  std::generate(h_in.begin(), h_in.end(), [random = std::minstd_rand()]() mutable {
    return static_cast<unsigned char>(random() >> 8);
  });
  std::vector<unsigned char> expected(
      out_start + ((cols - 1) * out_ld + rows) * sizeof(T) + trial.guard_bytes, poison_byte);
  const DeviceBuffer<unsigned char> d_in(h_in);
  const DeviceBuffer<unsigned char> d_out(expected);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t col = 0; col < cols; ++col) {
      std::memcpy(&expected[out_start + (col * out_ld + row) * sizeof(T)],
                  &h_in[in_start + (row * in_ld + col) * sizeof(T)], sizeof(T));
    }
  }

  const auto* const in = reinterpret_cast<const T*>(d_in.data() + in_start);
  auto* const out = reinterpret_cast<T*>(d_out.data() + out_start);
  auto job = detail::job_for<alignof(T)>(out, out_ld, in, in_ld, rows, cols);
  job.tile_budget = trial.tile_budget;
  [[maybe_unused]] const Fence fence(d_in.data(), in_start, h_in.size() - in_start);
  HIP_CHECK(trial.tile_budget == 0 ? dynamic_shared::transpose(out, out_ld, in, in_ld, rows, cols)
                                   : detail::launch(job, nullptr));

  const auto got = copy_to_host(d_out.data(), expected.size());
  const Verdict verdict =
      verify(got.data(), {1, got.size()}, true, [&](auto, auto i) { return expected[i]; });
  return {verdict.faults(), detail::choose(job)};
}
