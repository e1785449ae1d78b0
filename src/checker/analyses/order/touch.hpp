// Who last touched each part of a region.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include "../analysis.hpp"

namespace checker {

// Numbers every block and every copy of a run, from 1, in the order in which they ran here.
using Serial = std::uint32_t;

struct Touch {
  Serial serial;
  std::uint32_t clock : 28, view : 4;  // A block's clock ticks whenever its threads synchronise.
  std::uint32_t site : 20, thread : 10, is_volatile : 1, fenced : 1;
};

// Of many loads or atomics that are not ordered among themselves, the first and the latest stand
// for all: whoever comes next differs from at least one of them.
class Shadow {
 public:
  enum Layer { store, first_load, latest_load, first_atomic, latest_atomic, layers };

  static Action action_in(int layer) {
    return layer == store ? Action::store : layer < first_atomic ? Action::load : Action::atomic;
  }

  explicit Shadow(const Region& region) : bytes_(region.span.bytes) {}

  // Cells are as wide as every access so far allows.
  void fit(const Access& access) {
    if (((access.offset() | access.bytes) & (cell_bytes() - 1)) != 0) {
      split(static_cast<unsigned>(__builtin_ctzll(access.offset() | access.bytes)));
    }
  }

  [[nodiscard]] std::size_t cell_bytes() const { return std::size_t{1} << shift_; }
  [[nodiscard]] std::size_t cell_at(std::size_t offset) const { return offset >> shift_; }

  [[nodiscard]] bool has(int layer) const { return static_cast<bool>(layers_[layer]); }
  Touch& at(int layer, std::size_t cell) {
    if (!has(layer)) add(layer);
    return layers_[layer][cell];
  }

 private:
  [[gnu::noinline]] void add(int layer) { layers_[layer] = Zeros<Touch>(cell_at(bytes_)); }

  [[gnu::noinline]] void split(unsigned shift) {
    const std::size_t cells = (bytes_ >> shift) + 1;
    for (Zeros<Touch>& layer : layers_) {
      if (!layer) continue;
      Zeros<Touch> finer(cells);
      for (std::size_t cell = 0; cell < cells; ++cell) {
        const Touch& touch = layer[cell >> (shift_ - shift)];
        if (touch.serial != 0) finer[cell] = touch;
      }
      layer = std::move(finer);
    }
    shift_ = shift;
  }

  std::size_t bytes_;
  unsigned shift_ = 4;
  std::array<Zeros<Touch>, layers> layers_;
};

inline PerRegion<Shadow> shadows;

}  // namespace checker
