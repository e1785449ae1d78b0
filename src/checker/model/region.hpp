// A stretch of memory that kernels may touch, and the means for an analysis to keep notes on one.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "sites.hpp"

namespace checker {

struct Region {
  enum class Kind { dynamic_shared, static_shared, constant, device, host_visible };

  Kind kind;
  Span span;
  std::string name;  // As a finding says it.
  bool variable = false;
  Site made = Sites::root, freed = Sites::root;
  Span usable = span;  // Empty once it is freed.
  std::size_t id = 0;
  Tag tag = tags::none;  // Of a pointer into it.
  bool packed = false;   // Its gaps are narrow.
  bool exposed = false;  // The host has asked for this variable's address.
  bool written = false;  // All of it is, or work that nobody watched may have written any part.
  bool stale = false;    // It lacks the results of work that was left out.
  std::uint64_t version = 0;                  // It grows whenever the contents may change.
  std::uint64_t read_in = 0, written_in = 0;  // The last launches that were seen to do so.

  [[nodiscard]] bool shared() const { return kind <= Kind::static_shared; }
};

// Zeros that take no memory until they are written.
template <typename T>
class Zeros {
 public:
  Zeros() = default;
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers.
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
  template <typename... More>
  Notes& of(const Region& region, More&... more) {
    Notes* const notes = find(region);
    return notes != nullptr ? *notes : create(region, more...);
  }
  [[nodiscard]] Notes* find(const Region& region) const {
    return region.id < notes_.size() ? notes_[region.id].get() : nullptr;
  }
  void drop(const Region& region) {
    if (region.id < notes_.size()) notes_[region.id].reset();
  }
  void drop_all() { notes_.clear(); }

 private:
  template <typename... More>
  [[gnu::noinline]] Notes& create(const Region& region, More&... more) {
    if (region.id >= notes_.size()) notes_.resize(region.id + 1);
    return *(notes_[region.id] = std::make_unique<Notes>(region, more...));
  }

  std::vector<std::unique_ptr<Notes>> notes_;
};

}  // namespace checker
