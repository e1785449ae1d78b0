// The bytes that had no value when a struct was copied into a thread's own memory. Garbage's words
// travel further, but cannot stand for a member that is narrower than a word.
#pragma once

#include <cstdint>
#include <iterator>
#include <map>
#include <utility>
#include <vector>

#include "running.hpp"

namespace checker {

class Gaps {
 public:
  // `word_of` gives, for an address in `from`, the word of its origin, or 0 if it has a value.
  template <typename WordOf>
  void copy(const Running& running, Span from, WordOf word_of) {
    const Address to = running.last_store.start;
    if (running.last_store.bytes != from.bytes || !running.stack.holds(to)) return;
    std::vector<Byte> bytes;
    for (Address at = from.start; at < from.end(); ++at) {
      bytes.push_back({word_of(at), *pointer_to(at)});
    }
    copies_.erase(copies_.lower_bound(to), copies_.lower_bound(to + from.bytes));
    copies_[to] = std::move(bytes);
  }

  void store(Span span) {
    for (auto copy = first_after(span.start); copy != copies_.end() && copy->first < span.end();
         ++copy) {
      for (std::size_t i = 0; i < copy->second.size(); ++i) {
        if (span.holds(copy->first + i)) copy->second[i] = {0, 0, true};
      }
    }
  }

  // The word of the origin of a byte that still has no value, or 0.
  std::uint32_t word_at(Address address) {
    const auto copy = first_after(address);
    if (copy == copies_.end() || copy->first > address) return 0;
    const auto& [start, bytes] = *copy;
    if (bytes[address - start].word == 0) return 0;
    // No hook sees a function return, and another put its parameters in the same place.
    for (std::size_t i = 0; i < bytes.size(); ++i) {
      if (!bytes[i].overwritten && bytes[i].value != *pointer_to(start + i)) return 0;
    }
    return bytes[address - start].word;
  }

  void clear() { copies_.clear(); }

 private:
  struct Byte {
    std::uint32_t word;
    char value;
    bool overwritten = false;
  };
  using Copies = std::map<Address, std::vector<Byte>>;

  // The first copy that ends after the address.
  Copies::iterator first_after(Address address) {
    const auto next = copies_.upper_bound(address);
    if (next == copies_.begin()) return next;
    const auto last = std::prev(next);
    return address - last->first < last->second.size() ? last : next;
  }

  Copies copies_;
};

}  // namespace checker
