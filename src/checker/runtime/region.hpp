// A stretch of memory that kernels may touch, and the means for an analysis to keep notes on one.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "program.hpp"
#include "sites.hpp"

namespace checker {

struct Region {
  enum class Kind { dynamic_shared, static_shared, constant, device, host_visible };

  Kind kind;
  Span span;
  std::string name;                              // As a finding says it.
  Site made = Sites::root, freed = Sites::root;  // A variable has neither.
  Span usable = span;                            // Empty once it is freed.
  std::size_t id = 0;
  bool exposed = false;  // The host has asked for this variable's address.

  [[nodiscard]] bool shared() const { return kind <= Kind::static_shared; }
  [[nodiscard]] bool variable() const { return image.whole.holds(span.start); }
};

// Zeros that take no memory until they are written.
template <typename T>
class Zeros {
 public:
  Zeros() = default;
  explicit Zeros(std::size_t count) : items_(static_cast<T*>(std::calloc(count + 1, sizeof(T)))) {
    if (!items_) throw std::bad_alloc();
  }
  explicit operator bool() const { return items_ != nullptr; }
  T& operator[](std::size_t i) const { return items_.get()[i]; }

 private:
  struct Free {
    void operator()(T* items) const { std::free(items); }
  };
  std::unique_ptr<T, Free> items_;
};

template <typename Notes>
class PerRegion {
 public:
  Notes& operator[](const Region& region) {
    if (region.id >= notes_.size() || !notes_[region.id]) create(region);
    return *notes_[region.id];
  }
  void drop(const Region& region) {
    if (region.id < notes_.size()) notes_[region.id].reset();
  }

 private:
  [[gnu::noinline]] void create(const Region& region) {
    if (region.id >= notes_.size()) notes_.resize(region.id + 1);
    notes_[region.id] = std::make_unique<Notes>(region);
  }

  std::vector<std::unique_ptr<Notes>> notes_;
};

}  // namespace checker
