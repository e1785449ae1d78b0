// Who last touched each part of a region.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "access.hpp"

namespace checker {

// Numbers every watched block and every copy of a run, from 1, in the order in which they ran here.
using Serial = std::uint32_t;

struct Touch {
  std::uint32_t view : 4, fenced : 1, clock : 27;  // The clock ticks whenever threads synchronise.
  Serial serial;
  std::uint32_t site : 20, how : 2, thread : 10;

  // It grows with the serial, and then with the clock.
  [[nodiscard]] std::uint64_t time() const { return value_at({address_of(this), 8}); }
  [[nodiscard]] Manner manner() const { return static_cast<Manner>(how); }
};

// The memory that the records take.
struct Records {
  std::size_t bytes = 0;
  std::function<void()> on_growth = [] {};
};

// Records exist only for the pieces of a region that are touched.
class Shadow {
 public:
  // Of many loads or updates that are not ordered among themselves, it keeps the first and the
  // latest. Where only barriers order threads, those two stand for all. Elsewhere see crowd.hpp.
  enum Layer { store, first_load, latest_load, first_update, latest_update, block_update, layers };

  static Action action_in(int layer) {
    return layer == store ? Action::store : layer < first_update ? Action::load : Action::update;
  }

  static constexpr std::size_t piece_bytes = 1024;

  struct Piece {
    std::array<Touch*, layers> touches;  // For each cell, in the layers that are in use.
    unsigned halvings;                   // Cells are as wide as every access so far allows.
    bool used;

    [[nodiscard]] unsigned shift() const { return 4 - halvings; }
    [[nodiscard]] std::size_t cell_bytes() const { return std::size_t{1} << shift(); }
    [[nodiscard]] std::size_t cell_at(std::size_t offset) const {
      return offset % piece_bytes >> shift();
    }
    [[nodiscard]] Touch at(int layer, std::size_t offset) const {
      return touches[layer] != nullptr ? touches[layer][cell_at(offset)] : Touch{};
    }
  };

  Shadow(const Region& region, Records& records)
      : pieces_(region.span.bytes / piece_bytes), records_(records) {}
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;
  ~Shadow() {
    for (Piece* piece : used_) {
      for (Touch* touches : piece->touches) release(touches, piece->shift());
    }
  }

  [[nodiscard]] Piece& piece_at(std::size_t offset) const { return pieces_[offset / piece_bytes]; }

  void fit(Piece& piece, const Access& access) {
    const std::size_t edges = access.offset() | access.bytes;
    if ((edges & (piece.cell_bytes() - 1)) != 0) split(piece, unsigned(__builtin_ctzll(edges)));
  }

  Touch* touches(Piece& piece, int layer) {
    return piece.touches[layer] != nullptr ? piece.touches[layer] : add(piece, layer);
  }

 private:
  Touch* allocate(unsigned shift) {
    records_.bytes += (piece_bytes >> shift) * sizeof(Touch);
    records_.on_growth();
    return new Touch[piece_bytes >> shift]{};
  }

  void release(Touch* touches, unsigned shift) {
    if (touches != nullptr) records_.bytes -= (piece_bytes >> shift) * sizeof(Touch);
    delete[] touches;
  }

  [[gnu::noinline]] Touch* add(Piece& piece, int layer) {
    if (!std::exchange(piece.used, true)) used_.push_back(&piece);
    return piece.touches[layer] = allocate(piece.shift());
  }

  [[gnu::noinline]] void split(Piece& piece, unsigned shift) {
    for (Touch*& touches : piece.touches) {
      if (touches == nullptr) continue;
      Touch* const finer = allocate(shift);
      for (std::size_t cell = 0; cell < piece_bytes >> shift; ++cell) {
        finer[cell] = touches[cell >> (piece.shift() - shift)];
      }
      release(std::exchange(touches, finer), piece.shift());
    }
    piece.halvings = 4 - shift;
  }

  Zeros<Piece> pieces_;
  std::vector<Piece*> used_;
  Records& records_;
};

}  // namespace checker
