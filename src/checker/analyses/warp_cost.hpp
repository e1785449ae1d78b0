// What one warp-wide access costs on the modelled GPU.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <hip/detail/models.hpp>

#include "../model/address.hpp"

namespace checker {

constexpr std::size_t bank_bytes = 4;

using Request = std::array<Address, hip_cpu::most_lanes>;  // An address per lane; 0 if it sits out.

struct Cost {
  std::size_t actual, best;
};

// The lanes that shared memory serves together: as many adjacent ones as fill the banks.
class LaneGroups {
 public:
  LaneGroups(const hip_cpu::Model& model, const Address* lanes, std::size_t bytes, bool is_store)
      : pattern_(bytes == 16 && !is_store ? model.wide_read_groups : nullptr) {
    bool paired = !model.amd && bytes > bank_bytes;  // NVIDIA serves twice as many identical pairs.
    for (unsigned lane = 0; paired && lane < model.lanes; lane += 2) {
      paired = lanes[lane] == lanes[lane + 1];
    }
    shift_ =
        __builtin_ctzll(model.banks * bank_bytes / std::max(bytes, bank_bytes)) + (paired ? 1 : 0);
  }

  [[nodiscard]] unsigned of(unsigned lane) const {
    return pattern_ == nullptr ? lane >> shift_ : lane / 32 * 4 + (pattern_[lane % 32 / 4] - '0');
  }

  static constexpr unsigned most = 8;

 private:
  const char* pattern_;
  int shift_;
};

inline unsigned bank_of(const hip_cpu::Model& model, Address address) {
  return static_cast<unsigned>(address / bank_bytes) & (model.banks - 1);
}

// A group takes as many passes as its busiest bank has distinct words. A wide access is aligned,
// so its first word's bank stands for the rest.
inline Cost shared_passes(const hip_cpu::Model& model, const Address* lanes, std::size_t bytes,
                          bool is_store) {
  const LaneGroups groups(model, lanes, bytes, is_store);
  // Lanes with distinct words in one bank form a list. Lanes count from 1 here.
  std::uint8_t newest[LaneGroups::most][64] = {};
  std::uint8_t earlier[hip_cpu::most_lanes + 1];
  std::array<unsigned, LaneGroups::most> passes{};
  for (unsigned lane = 0; lane < model.lanes; ++lane) {
    if (lanes[lane] == 0) continue;
    const unsigned group = groups.of(lane);
    std::uint8_t& head = newest[group][bank_of(model, lanes[lane])];
    unsigned words = 1;
    unsigned other = head;
    for (; other != 0 && (lanes[other - 1] ^ lanes[lane]) >= bank_bytes; other = earlier[other]) {
      ++words;
    }
    if (other != 0) continue;
    earlier[lane + 1] = head;
    head = static_cast<std::uint8_t>(lane + 1);
    passes[group] = std::max(passes[group], words);
  }
  Cost cost{};
  for (const unsigned count : passes) cost = {cost.actual + count, cost.best + (count > 0 ? 1 : 0)};
  return cost;
}

inline Cost global_lines(const hip_cpu::Model& model, const Address* lanes, std::size_t bytes) {
  Request sorted;
  Address* const end = std::remove_copy(lanes, lanes + model.lanes, sorted.data(), 0);
  if (!std::is_sorted(sorted.data(), end)) std::sort(sorted.data(), end);
  std::size_t lines = 0;
  std::size_t useful_bytes = 0;
  Address previous = 0;
  for (const Address* address = sorted.data(); address != end; previous = *address++) {
    lines += (*address ^ previous) >= model.line_bytes ? 1 : 0;
    useful_bytes += *address != previous ? bytes : 0;
  }
  return {lines, (useful_bytes + model.line_bytes - 1) / model.line_bytes};
}

}  // namespace checker
