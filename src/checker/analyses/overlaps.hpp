// Two arrays that are carved from the dynamic allocation, and overlap. A value is stored as one
// type, overwritten as another before anything has read it, and then looked for as the first.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "analysis.hpp"

namespace checker {

class Overlaps : public Analysis {
 public:
  using Analysis::Analysis;

  void block_begins() {
    unread_.assign(running.launch->shared_bytes, no_type);
    losses_.clear();
  }

  void block_swaps(Shelf& shelf) { shelf.swap(unread_, losses_); }

  [[gnu::always_inline]] void access(const Access& access) {
    if (access.region->kind != Region::Kind::dynamic_shared) return;
    Type* const unread = &unread_[access.offset()];
    const Type type = type_of(access);
    if (type == no_type || is_struct(type) || !losses_.empty()) return follow(access, type);
    const std::uint64_t same = type * 0x0101'0101'0101'0101ULL & bits_of(access.bytes);
    const std::uint64_t before = value_at({address_of(unread), access.bytes});
    if (access.action == Action::store && before != 0 && before != same)
      return follow(access, type);
    const std::uint64_t after = access.action == Action::store ? same : 0;
    move_bytes(unread, &after, access.bytes);
  }

 private:
  using Type = std::uint8_t;
  // A type is twice its bytes, plus one for a real number. A struct's members may be of either
  // kind.
  static constexpr Type no_type = 0, in_struct = 0x80;

  struct Loss {
    Type type = no_type, replaced_by = no_type;
    unsigned view = 0;
    Site site = Sites::root;

    [[nodiscard]] bool was_of(Type wanted) const {
      return type == wanted || (type == (wanted / 2 * 2 | in_struct) && wanted != replaced_by);
    }
  };

  static bool is_struct(Type type) { return (type & in_struct) != 0; }

  // Atomics and wide copies often stand in for another type on purpose, so they have none.
  static Type type_of(const Access& access) {
    if (access.is_range && access.alignment > 1 && access.alignment <= 8)
      return Type(access.alignment * 2 | in_struct);
    if (access.is_atomic() || (access.type == ValueType::untyped && access.bytes > 4))
      return no_type;
    return Type(access.bytes * 2 + (access.type == ValueType::real ? 1 : 0));
  }

  // Memory is often cleared as one type, and then filled as another.
  static bool is_cleared(Span span) {
    const std::uint64_t value = value_at(span);
    return value == 0 || value == bits_of(span.bytes);
  }

  [[gnu::noinline]] void follow(Access access, Type type) {
    const std::size_t first = access.offset(), end = first + access.bytes;
    if (access.action == Action::load && type != no_type && !is_struct(type)) judge(access, type);
    for (std::size_t at = first; at < end; ++at) {
      const bool stores = access.action == Action::store && type != no_type;
      const Type old = std::exchange(unread_[at], stores ? type : no_type);
      const bool replaces = stores && !is_struct(type);
      if (replaces && old != no_type && old != type) {
        const std::size_t bytes = old % in_struct / 2;
        if (is_cleared({access.region->span.start + at / bytes * bytes, bytes})) continue;
        losses_.resize(unread_.size());
        losses_[at] = {old, type, access.view, access.site};
      } else if (!losses_.empty() && access.action != Action::load &&
                 (!replaces || losses_[at].was_of(type))) {
        losses_[at] = {};
      }
    }
  }

  // To replace a part of a word is sound. Two extern arrays have a finding of their own.
  void judge(const Access& access, Type type) {
    const Loss* const losses = &losses_[access.offset()];
    const auto lost = [&](const Loss& loss) {
      return loss.was_of(type) && loss.view == access.view;
    };
    if (!std::all_of(losses, losses + access.bytes, lost)) return;
    if (std::exchange(reported_, access.site) == access.site) return;
    if (context.findings.blames(sites.line(losses->site), true)) return;
    context.report({sites.line(access.site),
                    Kind::arrays_overlap,
                    {access.describe(running.who()),
                     {sites.line(losses->site),
                      "its value was overwritten here as another type, before anything read it"}},
                    "start each array after the last byte of the one before: an offset in elements "
                    "is not one in bytes"});
  }

  std::vector<Type> unread_;  // For each byte, the type of a value that nothing has read yet.
  std::vector<Loss> losses_;  // Empty while the arrays keep apart.
  Site reported_ = Sites::root;
};

}  // namespace checker
