// The host, a copy or a kernel touching memory that a copy or a kernel in some stream may still be
// using. Two kernels are left to races.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "race_report.hpp"

namespace checker {

class StreamRaces : public Analysis {
 public:
  using Analysis::Analysis;

  void launch_begins() {
    beside_launch_.clear();
    for (const Transfer& one : transfers_) {
      if (!streams().covers(streams().stream(), one.serial)) beside_launch_.push_back(one);
    }
  }

  [[gnu::always_inline]] void access(const Access& access) {
    if (RARELY(!beside_launch_.empty())) judge_kernel(access);
  }

  void host_access(const Access& access) {
    if (streams().idle() || access.region->kind != Region::Kind::host_visible ||
        !access.region->usable.holds(access.address, access.bytes)) {
      return;
    }
    const Conflict other = first_conflict(access, streams().host());
    if (other.site == Sites::root || !reported_.insert(access.site).second) return;
    report(context.host_site(), access.describe("the host"), other,
           "launches and async copies return at once: call hipDeviceSynchronize() first");
  }

  void transfer(const Access& access) {
    if (streams().first_unsure(streams().stream()) != streams().upcoming()) {
      const Conflict other = first_conflict(access, streams().stream());
      if (other.site != Sites::root) {
        report(access.site, access.describe("this call"), other, streams_remedy);
      }
    }
    if (streams().idle()) transfers_.clear();
    if (transfers_.size() == 2 * most_transfers) {
      transfers_.erase(transfers_.begin(), transfers_.begin() + most_transfers);
    }
    transfers_.push_back({access.span(), {access.site, access.action}, streams().next_serial()});
  }

 private:
  static constexpr std::size_t most_transfers = 512;

  struct Conflict {
    Site site = Sites::root;
    Action action = Action::load;
  };
  struct Transfer {
    Span span;
    Conflict by;
    Serial serial;

    [[nodiscard]] bool collides(const Access& access) const {
      return span.overlaps(access.span()) &&
             (by.action != Action::load || access.action != Action::load);
    }
  };

  StreamOrder& streams() { return context.streams; }

  [[gnu::noinline]] void judge_kernel(Access access) {
    for (const Transfer& one : beside_launch_) {
      if (!one.collides(access) || !reported_.insert(access.site).second) continue;
      report(access.site, access.describe(running.who()), one.by, streams_remedy,
             "work in another stream");
    }
  }

  Conflict first_conflict(const Access& access, const StreamOrder::Known& known) {
    for (const Transfer& one : transfers_) {
      if (one.collides(access) && !streams().covers(known, one.serial)) return one.by;
    }
    const Shadow* const shadow = context.shadows.find(*access.region);
    const std::size_t end = access.offset() + access.bytes;
    for (std::size_t offset = access.offset(); shadow != nullptr && offset < end;) {
      const Shadow::Piece& piece = shadow->piece_at(offset);
      for (int layer = 0; piece.used && layer < Shadow::layers; ++layer) {
        const Touch other = piece.at(layer, offset);
        const Action action = Shadow::action_in(layer);
        if ((action != Action::load || access.action != Action::load) &&
            !streams().covers(known, other.serial)) {
          return {other.site, action};
        }
      }
      const std::size_t step = piece.used ? piece.cell_bytes() : Shadow::piece_bytes;
      offset = (offset / step + 1) * step;
    }
    return {};
  }

  [[gnu::cold]] void report(Site site, const std::string& what, Conflict other, const char* remedy,
                            const std::string& who = "work in a stream") {
    context.report({sites.line(site),
                    Kind::global_race,
                    {what,
                     {sites.line(other.site),
                      who + " " + verb_for(other.action) + " there too, and may still be running"}},
                    remedy});
  }

  std::vector<Transfer> transfers_;  // The latest, since the host knew all work to be complete.
  std::vector<Transfer> beside_launch_;
  std::set<Site> reported_;
};

}  // namespace checker
