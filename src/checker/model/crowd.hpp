// The loads or updates of a region for which its shadow has no room. They matter where a writer can
// be ordered after some readers and not after others.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "shadow.hpp"

namespace checker {

class Crowd {
 public:
  struct Member {
    Touch touch;
    Action action;
    std::uint8_t bytes;
    std::uint32_t next;  // In the same 16 bytes. They count from 1.
    std::size_t offset;
  };

  // Those of an earlier `era` are ordered before all that is to come, or have one to stand for
  // them.
  void add(Member member, std::uint64_t era, const Region& region) {
    if (!heads_) heads_ = Zeros<std::uint32_t>(region.span.bytes / 16);
    if (std::exchange(era_, era) != era) {
      members_.clear();
      unused_ = 0;
      overflowed_ = false;
    }
    overflowed_ |= unused_ == 0 && members_.size() == most;
    if (overflowed_) return;
    std::uint32_t& head = head_for(member.offset);
    member.next = head;
    if (unused_ == 0) {
      members_.push_back(member);
      head = std::uint32_t(members_.size());
    } else {
      head = std::exchange(unused_, members_[unused_ - 1].next);
      members_[head - 1] = member;
    }
  }

  [[nodiscard]] bool is_whole(std::uint64_t era) const { return !overflowed_ || era != era_; }

  // It visits those that touched some of the bytes, and drops each for which `visit` is true.
  template <typename Visit>
  void sift(std::size_t offset, std::size_t bytes, Visit visit) {
    if (members_.empty()) return;
    for (std::uint32_t* link = &head_for(offset); *link != 0;) {
      Member& member = members_[*link - 1];
      if (Span{member.offset, member.bytes}.overlaps({offset, bytes}) && visit(member)) {
        member.offset = ~std::size_t{0};
        *link = std::exchange(member.next, std::exchange(unused_, *link));
      } else {
        link = &member.next;
      }
    }
  }

 private:
  static constexpr std::size_t most = std::size_t{1} << 22;

  // A head that is left from an earlier era leads to no member of its own bytes.
  std::uint32_t& head_for(std::size_t offset) {
    std::uint32_t& head = heads_[offset / 16];
    if (head > members_.size() || (head != 0 && members_[head - 1].offset / 16 != offset / 16))
      head = 0;
    return head;
  }

  Zeros<std::uint32_t> heads_;
  std::vector<Member> members_;
  std::uint32_t unused_ = 0;
  std::uint64_t era_ = 0;
  bool overflowed_ = false;
};

struct Crowds {
  explicit Crowds(const Region& /*region*/) {}
  Crowd loads, updates, of_other_streams;
};

}  // namespace checker
