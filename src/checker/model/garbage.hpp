// A struct may be copied with members that have no value, so long as nobody uses them. Such bytes
// are filled with a word that names their origin, and that word travels with every copy.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "access.hpp"
#include "gaps.hpp"

namespace checker {

// Whether a load of so many bytes only moves those that are unset. A half is a struct too, but it
// is one number.
inline bool only_moves(Form form, const Place& place, std::size_t bytes, std::size_t unset) {
  return (bytes > 4 || unset < bytes) && form.copies_at(place);
}

class Garbage {
 public:
  struct Origin {
    std::uint32_t word;
    const char* local = nullptr;       // The variable's name,
    std::optional<Finding> read = {};  // or else the copy that read unwritten memory.
    bool copied = false, shuffled = false;
  };

  // `key` is the same for every thread that comes to one declaration or copy.
  Origin& origin(Address key) {
    const auto [found, is_new] = numbers_.try_emplace(key, origins_.size() % most);
    if (is_new && origins_.size() < most) {
      origins_.push_back({first_word + step * static_cast<std::uint32_t>(origins_.size())});
    }
    return origins_[found->second];
  }

  [[nodiscard]] Origin* origin_of(std::uint32_t word) {
    const std::uint32_t number = (word - first_word) / step;
    return number < origins_.size() && origins_[number].word == word ? &origins_[number] : nullptr;
  }

  // Null unless the word there is garbage that a copy has brought in this launch.
  [[nodiscard]] Origin* copied_origin_at(Address address) {
    Origin* const origin = origin_of(static_cast<std::uint32_t>(value_at({address, 4})));
    return origin != nullptr && origin->copied ? origin : nullptr;
  }

  static char byte_of(std::uint32_t word, Address address) {
    return static_cast<char>(word >> address % 4 * 8);
  }

  // Makes a copy out of shared or global memory the origin of its bytes that are `unset`.
  template <typename Unset, typename Describe>
  Origin& fill(const Access& copy, Unset unset, Describe describe) {
    Origin& filled = origin(copy.site);
    if (!filled.read) filled.read = describe();
    for (Address at = copy.address; at < copy.span().end(); ++at) {
      if (unset(at)) *pointer_to(at) = byte_of(filled.word, at);
    }
    return filled;
  }

  // A copy takes along those bytes of `from` whose addresses are `unset`.
  template <typename Unset>
  void carry(const Running& running, Origin& origin, Span from, Unset unset) {
    travels = origin.copied = true;
    gaps.copy(running, from, [&](Address at) { return unset(at) ? origin.word : 0; });
  }

  void launch_begins() {
    for (Origin& origin : origins_) origin = {origin.word, origin.local};
    travels = false;
    gaps.clear();
  }

  Gaps gaps;
  bool travels = false;  // Some has been copied in this launch.

 private:
  // As floats, the words are no numbers. As integers, a small sum does not turn one into another.
  static constexpr std::uint32_t first_word = 0xFF81'8C31, step = 997;
  static constexpr std::size_t most = 4000;

  std::vector<Origin> origins_;
  std::unordered_map<Address, std::size_t> numbers_;
};

}  // namespace checker
