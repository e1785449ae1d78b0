// The local variables of one thread that live in memory. The others always have a value, and no
// pointer leads to them.
#pragma once

#include <algorithm>
#include <cstring>
#include <string>
#include <vector>

#include "marked_bytes.hpp"

namespace checker {

[[gnu::cold]] inline std::string name_of(const LocalVariable& variable) {
  return *variable.name != '\0'
             ? std::string(variable.is_array != 0 ? "local array '" : "local variable '") +
                   variable.name + "'"
             : "a temporary";
}

struct Local {
  Span span;
  Tag tag;
  bool alive;
  const LocalVariable* variable;
  std::size_t marks;  // Where they start.

  [[nodiscard]] std::size_t words() const { return (span.bytes + 3) / 4; }
};

class Locals {
 public:
  // A tag holds its variable's place in the list, and a number that tells it from earlier ones.
  static constexpr Tag places = 1U << 15, numbers = 1U << 14;

  Local& add(const LocalVariable& variable, Span span, Tag number) {
    const std::size_t marks = all_.empty() ? 0 : all_.back().marks + 2 * all_.back().words();
    const Tag tag = tags::local + number * places + Tag(all_.size());
    Local& local = all_.emplace_back();
    local = {span, tag, false, &variable, marks};
    if (marks_.size() < marks + 2 * local.words()) marks_.resize(2 * (marks + 2 * local.words()));
    return local;
  }

  // It is garbage in every run, and the same garbage.
  void begin(Local& local) {
    local.alive = true;
    std::fill_n(&marks_[local.marks], 2 * local.words(), 0);
    std::memset(pointer_to(local.span.start), 0xFF, local.span.bytes);
  }

  void keep_first(std::size_t count) { all_.erase(all_.begin() + count, all_.end()); }

  // Null if its function has returned.
  [[nodiscard]] Local* find(Tag tag) {
    const std::size_t place = tag % places;
    return place < all_.size() && all_[place].tag == tag ? &all_[place] : nullptr;
  }
  [[nodiscard]] Tag tag_at(Address address) const {
    const auto holds = [&](const Local& local) { return local.span.holds(address); };
    const auto found = std::find_if(all_.rbegin(), all_.rend(), holds);
    return found != all_.rend() ? found->tag : tags::none;
  }

  [[nodiscard]] MarkedBytes marks_of(const Local& local) {
    Tag* const marks = &marks_[local.marks];
    return {local.span.start, reinterpret_cast<unsigned char*>(marks), marks + local.words()};
  }

  [[nodiscard]] const std::vector<Local>& all() const { return all_; }

 private:
  std::vector<Local> all_;
  std::vector<Tag> marks_;
};

}  // namespace checker
