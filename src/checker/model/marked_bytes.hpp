// The marks of some memory: a bit for each of its bits, and a tag for each four bytes.
#pragma once

#include <cstdint>
#include <cstring>

#include "address.hpp"
#include "facts.hpp"

namespace checker {

// It owns nothing. The arrays start as zeros, so `fresh` says whether a zero means unset.
struct MarkedBytes {
  Address start = 0;
  unsigned char* bits = nullptr;
  Tag* tags = nullptr;
  std::uint64_t fresh = ~std::uint64_t{0};

  explicit operator bool() const { return bits != nullptr; }

  // These two take up to 8 bytes.
  [[nodiscard]] std::uint64_t unset(Span span) const {
    return (value_at({address_of(bits + (span.start - start)), span.bytes}) ^ fresh) &
           bits_of(span.bytes);
  }
  void mark(Span span, std::uint64_t unset) const {
    const std::uint64_t stored = unset ^ fresh;
    move_bytes(bits + (span.start - start), &stored, span.bytes);
  }

  void mark_set(Span span) const {
    std::memset(bits + (span.start - start), static_cast<unsigned char>(fresh), span.bytes);
  }

  // For whole words. It stops at the first that is not set, and then returns false.
  [[nodiscard]] bool copy_if_set(Address to, const MarkedBytes& source, Span from) const {
    for (std::size_t done = 0; done < from.bytes; done += 4) {
      if (source.unset({from.start + done, 4}) != 0) return false;
      mark({to + done, 4}, 0);
      if (const Tag tag = source.tag_at(from.start + done); tag != tag_at(to + done))
        tag_at(to + done) = tag;
    }
    return true;
  }

  [[nodiscard]] Tag& tag_at(Address address) const { return tags[(address - start) / 4]; }

  // A pointer or a ballot has two tags' room. The second holds a part of its value, so that a store
  // of something else need not clear the first.
  void keep(Address address, Tag tag, std::uint64_t value) const {
    tag_at(address) = tag;
    tag_at(address + 4) = seal(value);
  }
  [[nodiscard]] Tag kept(Address address) const {
    const bool same = tag_at(address + 4) == seal(value_at({address, 8}));
    return same && tag_at(address) < tags::origin ? tag_at(address) : tags::none;
  }

 private:
  static Tag seal(std::uint64_t value) { return Tag(value ^ value >> 32) % tags::origin; }
};

}  // namespace checker
