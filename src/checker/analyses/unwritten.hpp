// A read of memory that nothing has written.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <string>

#include "analysis.hpp"

namespace checker {

// A bit for each byte of a region.
class ByteSet {
 public:
  explicit ByteSet(const Region& region) : bits_(region.span.bytes / 8 + 1) {}

  [[nodiscard]] bool has(std::size_t at) const { return (bits_[at / 8] >> at % 8 & 1) != 0; }
  [[nodiscard]] std::size_t count(std::size_t at, std::size_t bytes) const {
    std::size_t found = 0;
    for (std::size_t i = 0; i < bytes; ++i) found += has(at + i) ? 1 : 0;
    return found;
  }
  [[nodiscard]] bool has_all(std::size_t at, std::size_t bytes) const {
    if (at % 8 + bytes > 8) return count(at, bytes) == bytes;
    return (~bits_[at / 8] & mask(at, bytes)) == 0;
  }

  void add(std::size_t at, std::size_t bytes) {
    if (at % 8 + bytes > 8) return assign(at, bytes, nullptr, 0);
    bits_[at / 8] |= mask(at, bytes);
  }

  // As `source` has them from `from` on, or all if there is no source.
  [[gnu::noinline]] void assign(std::size_t at, std::size_t bytes, const ByteSet* source,
                                std::size_t from) {
    for (const std::size_t end = at + bytes; at < end;) {
      const bool whole = at % 8 == 0 && end - at >= 8 && (source == nullptr || from % 8 == 0);
      const std::size_t step = whole ? 8 : 1;
      const std::uint8_t given = source == nullptr   ? 0xFF
                                 : whole             ? source->bits_[from / 8]
                                 : source->has(from) ? 0xFF
                                                     : 0;
      bits_[at / 8] ^= static_cast<std::uint8_t>((bits_[at / 8] ^ given) & mask(at, step));
      at += step;
      from += step;
    }
  }

  void clear(std::size_t bytes) { std::memset(&bits_[0], 0, bytes / 8 + 1); }

  std::uint64_t block = 0;  // That the bits of shared memory belong to.

 private:
  static std::uint8_t mask(std::size_t at, std::size_t bytes) {
    return static_cast<std::uint8_t>(((1U << bytes) - 1) << at % 8);
  }

  Zeros<std::uint8_t> bits_;
};

class Unwritten : public Analysis {
 public:
  using Analysis::Analysis;

  // A library may write such memory unseen. It then no longer holds this filling.
  void region_begins(Region& region) {
    if (region.kind != Region::Kind::host_visible || region.written) return;
    std::memset(pointer_to(region.span.start), filling, region.span.bytes);
  }
  void region_ends(const Region& region) { written_.drop(region); }
  void block_begins() { ++block_; }

  [[gnu::always_inline]] void access(const Access& access) {
    if (access.region->written) return;
    ByteSet& written = written_.of(*access.region);
    if (written.block != block_ && access.region->shared()) {
      written.block = block_;
      written.clear(access.region->usable.bytes);
    }
    if (access.needs_a_value() && !written.has_all(access.offset(), access.bytes)) {
      judge(access, written);
    }
    if (access.action != Action::load) write(access, written);
  }

  void host_access(const Access& access) {
    if (access.region->usable.holds(access.address, access.bytes)) transfer(access);
  }
  void transfer(const Access& access) {
    Region& region = *access.region;
    if (access.action == Action::load || region.written) return;
    region.written = access.bytes == region.span.bytes && source_of(access) == nullptr;
    if (!region.written) write(access, written_.of(region));
  }

  // Only later is it known whether a read came too early, which is a race, or had no write at all.
  void barrier_opens() { report(shared_reads_); }
  void block_ends() { report(shared_reads_); }
  void launch_ends() {
    report(shared_reads_);
    report(global_reads_);
  }

 private:
  static constexpr char filling = '\xCD';

  // A copy of a partly filled buffer is partly filled too.
  const ByteSet* source_of(const Access& access) {
    const Region* const source = access.source != nullptr ? access.source->region : nullptr;
    if (source == nullptr || source->written || source->kind == Region::Kind::host_visible) {
      return nullptr;
    }
    return &written_.of(*source);
  }

  void write(const Access& access, ByteSet& written) {
    if (const ByteSet* source = source_of(access)) {
      written.assign(access.offset(), access.bytes, source, access.source->offset());
    } else {
      written.add(access.offset(), access.bytes);
    }
  }

  static bool written_unseen(const Access& access, const ByteSet& written) {
    if (access.region->kind != Region::Kind::host_visible) return false;
    const std::size_t end =
        std::min((access.offset() + access.bytes + 7) / 8 * 8, access.region->span.bytes);
    for (std::size_t at = access.offset() / 8 * 8; at < end; ++at) {
      if (!written.has(at) && *pointer_to(access.region->span.start + at) != filling) return true;
    }
    return false;
  }

  [[gnu::noinline]] void judge(Access access, const ByteSet& written) {
    auto& reads = access.region->shared() ? shared_reads_ : global_reads_;
    if (reads.count(access.site) > 0 || written_unseen(access, written)) return;
    const bool partly = written.count(access.offset(), access.bytes) > 0;
    if (partly && access.copies_at(sites.place(access.site))) {
      if (access.source == nullptr) carry(access, written);
    } else {
      reads[access.site] = finding_for(access, partly);
    }
  }

  // A copy needs no value in its padding, nor in a member that nobody goes on to use.
  void carry(const Access& access, const ByteSet& written) {
    const auto unset = [&](Address at) { return !written.has(at - access.region->span.start); };
    Garbage::Origin& origin =
        context.garbage.fill(access, unset, [&] { return finding_for(access, true); });
    context.garbage.carry(running, origin, access.span(), unset);
  }

  [[gnu::cold]] Finding finding_for(Access access, bool partly) {
    const std::string what =
        access.describe(running.who()) + (partly ? ", part of which " : ", which ");
    if (access.region->shared()) {
      return {sites.line(access.site),
              "uninitialised read of shared memory",
              {what + "this block has not written"},
              "shared memory starts as garbage in every block: write it first",
              running.moment};
    }
    return {sites.line(access.site),
            "uninitialised read of global memory",
            {what + "neither the host nor a kernel has written",
             {sites.line(access.region->made), "it is allocated here"}},
            "an allocation starts as garbage: fill all that is read, with hipMemcpy or hipMemset",
            running.moment};
  }

  void report(std::map<Site, Finding>& reads) {
    for (const auto& [site, finding] : reads) {
      if (!context.findings.blames(finding.line, &reads == &shared_reads_)) context.report(finding);
    }
    reads.clear();
  }

  PerRegion<ByteSet> written_;
  std::map<Site, Finding> shared_reads_, global_reads_;
  std::uint64_t block_ = 0;
};

}  // namespace checker
