// Which bits of memory have no value. A load takes their marks into registers, where the program's
// own code carries them on, and a store brings them back. To copy such a value is no fault.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>

#include "origins.hpp"

namespace checker {

class Unset : public Analysis {
 public:
  using Analysis::Analysis;

  static constexpr char filling = '\xCD';

  [[gnu::always_inline]] Marks load(const Access& access) {
    if (RARELY(is_stale(access))) return {bits_of(access.bytes), tags::stale};
    const MarkedBytes marks = marks_of(access);
    if (!marks) return {};
    if (const std::uint64_t unset = marks.unset(access.span()); RARELY(unset != 0))
      return unset_load(access, marks, unset);
    if (access.bytes != 8) return {};
    const Tag tag = marks.kept(access.address);
    return {0, (tag == tags::lanes) == (access.type != ValueType::pointer) ? tag : tags::none};
  }

  [[gnu::always_inline]] void store(const Access& access, Marks value, std::uint64_t bits) {
    if (RARELY(value.tag != tags::none)) return tagged_store(access, value, bits);
    if (const MarkedBytes marks = marks_of(access)) marks.mark(access.span(), 0);
  }

  void fill(const Access& access) {
    if (const MarkedBytes marks = marks_of(access)) marks.mark_set(access.span());
  }

  // A struct may reach global memory with padding, or with a member that nobody goes on to use.
  void copy(const Access& to, const Access& from) {
    if (running.launch != nullptr && is_stale(from)) return store_stale(to);
    const MarkedBytes source = marks_of(from);
    if (!source) return fill(to);
    const bool has_tags = from.address % 4 == 0 && to.address % 4 == 0;
    const bool by_kernel = running.launch != nullptr;
    MarkedBytes marks = marks_of(to);
    if (marks && has_tags && to.bytes % 4 == 0 &&
        marks.copy_if_set(to.address, source, from.span()))
      return;
    Tag origin = tags::none;
    bool any_set = false;
    for (std::size_t done = 0, bytes = 0; done < to.bytes; done += bytes) {
      bytes = std::min(4 - (to.address + done) % 4, to.bytes - done);
      std::uint64_t unset = source.unset({from.address + done, bytes});
      Tag tag = source.tag_at(from.address + done + (unset != 0 ? first_byte_of(unset) : 0));
      if (unset != 0 && written_unseen(from, from.address + done, tag)) unset = 0;
      if (unset != 0 && by_kernel) origin = tag = origin_of_copy(from, tag);
      any_set |= unset != bits_of(bytes);
      const bool keeps_tag = unset != 0 || (has_tags && bytes == 4);
      if (!marks && (unset != 0 || tag != tags::none)) marks = new_marks(*to.region);
      if (!marks) continue;
      marks.mark({to.address + done, bytes}, unset);
      if (keeps_tag && marks.tag_at(to.address + done) != tag)
        marks.tag_at(to.address + done) = tag;
    }
    if (by_kernel && !any_set && is_global(to)) {
      use(origins_.of_read(from, origin, block_), to.site, Effect::result);
      marks.mark_set(to.span());
    }
  }

  // Others will act on an atomic's outcome, so it needs a value at once.
  void atomic(const Access& access) {
    const Marks old = access.needs_a_value() ? load(access) : Marks{};
    if (old.unset != 0) use(Tag(old.tag), access.site, Effect::atomic);
    if (access.action != Action::load) fill(access);
  }

  bool use(Tag origin, Site site, Effect effect) { return origins_.use(origin, site, effect); }

  // A library may write such memory unseen. It then no longer holds this filling.
  void region_begins(Region& region) {
    if (region.kind != Region::Kind::host_visible || region.written) return;
    std::memset(pointer_to(region.span.start), filling, region.span.bytes);
  }
  void region_ends(const Region& region) { notes_.drop(region); }

  void host_access(const Access& access) {
    if (access.region->usable.holds(access.address, access.bytes)) transfer(access);
  }
  void transfer(const Access& access) {
    if (access.action == Action::load) return;
    if (access.source != nullptr && !access.source->region->written)
      return copy(access, *access.source);
    access.region->written |= access.bytes == access.region->span.bytes;
    access.region->written ? notes_.drop(*access.region) : fill(access);
  }

  // Visits each longest stretch of bytes that have no value at all.
  template <typename Visit>
  void for_each_gap(const Access& access, Visit visit) {
    const MarkedBytes marks = marks_of(access);
    const Address end = access.span().end();
    for (Address at = access.address; marks && (at = first_unset(marks, {at, end - at})) < end;) {
      const Address start = at;
      while (at < end && marks.unset({at, 1}) == 0xFF &&
             !written_unseen(access, at, marks.tag_at(at)))
        ++at;
      at > start ? visit(Span{start, at - start}) : void(++at);
    }
  }

  void launch_begins() { origins_.launch_begins(); }
  void block_begins() { block_ = ++blocks_; }
  void block_swaps(Shelf& shelf) { shelf.swap(block_); }
  void barrier_opens() { origins_.report(false); }
  void block_ends() { origins_.report(false); }
  void launch_ends() { origins_.report(true); }

 private:
  struct Notes {
    explicit Notes(const Region& region)
        : bytes(region.shared() ? region.usable.bytes : region.span.bytes),
          bits(bytes),
          tags(bytes / 4 + 1),
          marks{region.span.start, &bits[0], &tags[0]} {}
    std::size_t bytes;
    Zeros<unsigned char> bits;
    Zeros<Tag> tags;
    MarkedBytes marks;
    std::uint64_t block = 0;  // That the marks of shared memory belong to.
  };

  static std::size_t first_byte_of(std::uint64_t unset) { return __builtin_ctzll(unset) / 8; }
  // The first byte with no bit set, or else the span's end.
  static Address first_unset(const MarkedBytes& marks, Span span) {
    const unsigned char* const bits = marks.bits + (span.start - marks.start);
    const void* const found =
        std::memchr(bits, static_cast<unsigned char>(~marks.fresh), span.bytes);
    return found != nullptr ? span.start + (address_of(found) - address_of(bits)) : span.end();
  }
  static bool is_global(const Access& access) {
    return access.region != nullptr && !access.region->shared();
  }

  // There are none where all has a value.
  [[gnu::always_inline]] MarkedBytes marks_of(const Access& access) {
    if (access.local != nullptr) return running.thread->locals.marks_of(*access.local);
    if (access.region == nullptr || access.region->written) return {};
    Notes& notes = notes_.of(*access.region);
    if (RARELY(notes.block != block_ && access.region->shared())) renew(notes, *access.region);
    return notes.marks;
  }

  [[gnu::noinline]] void renew(Notes& notes, const Region& region) const {
    if (notes.bytes != region.usable.bytes) notes = Notes(region);
    notes.block = block_;
    std::fill_n(&notes.bits[0], notes.bytes, 0);
    std::fill_n(&notes.tags[0], notes.bytes / 4 + 1, tags::none);
  }

  static bool is_stale(const Access& access) {
    return access.region != nullptr && access.region->stale;
  }

  [[gnu::noinline]] void store_stale(Access to) {
    for (const Address end = to.span().end(); to.address < end; to.address += to.bytes) {
      to.bytes = std::min(4 - to.address % 4, end - to.address);
      if (to.region != nullptr || to.local != nullptr)
        tagged_store(to, {bits_of(to.bytes), tags::stale}, 0);
    }
  }

  // For a region that was all written until now.
  MarkedBytes new_marks(Region& region) {
    region.written = false;
    notes_.drop(region);
    notes_.of(region).marks.fresh = 0;
    return notes_.of(region).marks;
  }

  [[gnu::noinline]] Marks unset_load(Access access, MarkedBytes marks, std::uint64_t unset) {
    const Address first = access.address + first_byte_of(unset);
    if (written_unseen(access, first, marks.tag_at(first))) return {};
    return {unset, origins_.of_read(access, marks.tag_at(first), block_)};
  }

  [[gnu::noinline]] void tagged_store(Access access, Marks value, std::uint64_t bits) {
    if (value.unset != 0 && is_global(access)) {
      access.region->stale |= value.tag == tags::stale;
      use(Tag(value.tag), access.site, Effect::result);
      return fill(access);
    }
    MarkedBytes marks = marks_of(access);
    if (!marks) marks = new_marks(*access.region);
    marks.mark(access.span(), value.unset);
    if (value.unset != 0) {
      marks.tag_at(access.address) = marks.tag_at(access.span().end() - 1) = Tag(value.tag);
    } else if (access.bytes == 8 && access.address % 4 == 0) {
      marks.keep(access.address, Tag(value.tag), bits);
    }
  }

  Tag origin_of_copy(const Access& from, Tag before) {
    if (from.local == nullptr) return origins_.of_read(from, before, block_);
    return before >= tags::origin ? before : origins_.of_copy(*from.local->variable);
  }

  bool written_unseen(const Access& access, Address address, Tag tag) {
    const Region* const region = access.region;
    if (region == nullptr || region->kind != Region::Kind::host_visible || tag >= tags::origin)
      return false;
    const MarkedBytes marks = marks_of(access);
    for (Address at = address / 8 * 8; at < std::min(address / 8 * 8 + 8, region->span.end());
         ++at) {
      if (marks.unset({at, 1}) != 0 && *pointer_to(at) != filling) return true;
    }
    return false;
  }

  PerRegion<Notes> notes_;
  Origins origins_{context};
  std::uint64_t block_ = 0, blocks_ = 0;
};

}  // namespace checker
