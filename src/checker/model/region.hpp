// A stretch of memory that kernels may touch, and the means for an analysis to keep notes on one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <new>
#include <set>
#include <string>

#include "sites.hpp"

namespace checker {

struct Region {
  enum class Kind { dynamic_shared, static_shared, constant, device, host_visible };

  Kind kind;
  Span span;
  std::string name;  // As a finding says it.
  bool variable = false;
  Site made = Sites::root, freed = Sites::root;
  Span usable = span;    // Empty once it is freed.
  Tag tag = tags::none;  // Of a pointer into it.
  bool packed = false;   // Its gaps are narrow.
  bool exposed = false;  // The host has asked for this variable's address.
  bool written = false;  // All of it is, or work that nobody watched may have written any part.
  bool stale = false;    // It lacks the results of work that was left out.
  std::uint64_t read_in = 0, written_in = 0;  // The last launches that were seen to do so.
  std::size_t element_bytes = 0;              // Of the first access in such a launch.

  using Notes = std::array<std::shared_ptr<void>, 8>;  // For PerRegion.
  mutable Notes notes = {};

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

// Each kind of notes has a place in every region, so that one load finds them.
inline std::size_t kinds_of_notes = 0;

template <typename Notes>
class PerRegion {
 public:
  template <typename... More>
  Notes& of(const Region& region, More&... more) {
    Notes* const notes = find(region);
    return RARELY(notes == nullptr) ? create(region, more...) : *notes;
  }
  [[nodiscard]] Notes* find(const Region& region) const {
    return static_cast<Notes*>(region.notes[place_].get());
  }
  void drop(const Region& region) {
    region.notes[place_] = nullptr;
    noted_.erase(&region);
  }
  void drop_all() {
    while (!noted_.empty()) drop(**noted_.begin());
  }

 private:
  static std::size_t place() {
    static const std::size_t own = kinds_of_notes++;
    return own;
  }

  template <typename... More>
  [[gnu::noinline]] Notes& create(const Region& region, More&... more) {
    region.notes.at(place_) = std::make_shared<Notes>(region, more...);
    noted_.insert(&region);
    return *find(region);
  }

  std::size_t place_ = place();
  std::set<const Region*> noted_;
};

}  // namespace checker
