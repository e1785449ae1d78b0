// The host, a copy or a kernel touching memory that a copy or a kernel in some stream may still be
// using. Two kernels are left to races.hpp.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <hip/detail/memory.hpp>

#include "../model/host_flags.hpp"
#include "race_report.hpp"

namespace checker {

class StreamRaces : public Analysis {
 public:
  using Analysis::Analysis;

  void launch_begins() {
    flags_.launch_begins();
    beside_launch_.clear();
    if (streams().idle()) transfers_.clear();
    for (const Transfer& one : transfers_) {
      if (!streams().covers(streams().stream(), one.serial)) beside_launch_.push_back(one);
    }
  }

  void block_begins() { flags_.block_begins(); }
  void barrier_opens() { flags_.barrier_opens(); }
  void fence(hip_cpu::Scope scope, bool /*acquires*/, bool releases) {
    if (scope == hip_cpu::Scope::system && releases) flags_.system_fence();
  }

  [[gnu::always_inline]] void access(const Access& access) {
    if (RARELY(!beside_launch_.empty())) judge_kernel(access);
    if (access.region->kind != Region::Kind::host_visible) return;
    if (access.manner != Manner::plain) note_signal(access);
    if (access.action == Action::store) flags_.kernel_stores_data();
  }

  void host_access(const Access& access) {
    if (streams().idle() || access.region->kind != Region::Kind::host_visible ||
        !access.region->usable.holds(access.address, access.bytes)) {
      return;
    }
    const Conflict other = first_conflict(access, streams().host());
    if (access.action != Action::load) flags_.host_changes(access.address);
    if (other.site == Sites::root || !reported_.insert(access.site).second) return;
    report(context.host_site(), access.describe("the host"), other, host_remedy);
  }

  // Returns an earlier value, if the host is to see one. A volatile load is a poll only if the host
  // comes back for the new value.
  std::optional<std::uint64_t> host_polls(const Access& load) {
    const std::optional<std::uint64_t> earlier = flags_.host_polls(load.span());
    const auto first = first_looks_.find(load.address);
    if (first != first_looks_.end()) {
      earlier ? first->second.reset() : void(first_looks_.erase(first));
    } else if (earlier && !load.is_atomic()) {
      Access plain = load;
      plain.manner = Manner::plain;
      first_looks_[load.address] = Look{load, first_conflict(plain, streams().host())};
    }
    return earlier;
  }

  void run_ends() {
    for (const auto& [flag, look] : first_looks_) {
      if (!look) continue;
      report(look->load.site, look->load.describe("the host"), look->other, host_remedy);
    }
  }

  void host_frees(const Access& access) {
    const Conflict other = first_conflict(access, streams().host());
    if (other.site == Sites::root) return;
    report(access.site, "this call frees " + access.region->name + ", and does not wait", other,
           "free memory from hipMallocAsync with hipFreeAsync, or wait for its stream first");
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
  static constexpr const char* host_remedy =
      "launches and async copies return at once: call hipDeviceSynchronize() first";

  struct Conflict {
    Site site = Sites::root;
    Action action = Action::load;
  };
  struct Look {
    Access load;
    Conflict other;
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

  [[gnu::noinline]] void note_signal(Access access) {
    if (access.is_atomic() && !access.reaches_host) {
      device_only_.insert(access.site);
    } else if (access.action != Action::load && access.bytes <= 8) {
      const Shadow::Piece& piece = context.shadow_of(*access.region).piece_at(access.offset());
      Touch latest{};  // It is this access.
      for (int layer = 0; layer < Shadow::layers; ++layer) {
        const Touch touch = piece.at(layer, access.offset());
        if (Shadow::action_in(layer) == access.action && touch.time() >= latest.time())
          latest = touch;
      }
      if (latest.thread == running.number) flags_.kernel_changes(access, latest);
    }
  }

  // The host may poll a flag, use it once it has seen its last change, and use what it published.
  // Its atomics are one with a kernel's in managed memory, but not across the bus.
  [[nodiscard]] bool suits_host(const Access& access, const Touch& other, Action action) const {
    if (action == Action::store && flags_.host_knows_of(other)) return true;
    if (other.manner() == Manner::plain || device_only_.count(other.site) > 0) return false;
    if (access.manner != Manner::plain && access.action == Action::load) return true;
    if (action != Action::load && flags_.host_has_seen(access.address, other)) return true;
    return access.is_atomic() && other.manner() != Manner::is_volatile &&
           (action == Action::load ||
            hip_cpu::kind_of(pointer_to(access.address)) == hip_cpu::Memory::managed);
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
            !streams().covers(known, other.serial) && !suits_host(access, other, action)) {
          return {other.site, action};
        }
      }
      const std::size_t step = piece.used ? piece.cell_bytes() : Shadow::piece_bytes;
      offset = (offset / step + 1) * step;
    }
    return conflict_in_crowd(access, known);
  }

  Conflict conflict_in_crowd(const Access& access, const StreamOrder::Known& known) {
    Crowds* const crowds = context.crowds.find(*access.region);
    const std::size_t end = access.offset() + access.bytes;
    Conflict found;
    const auto meet = [&](const Crowd::Member& one) {
      if ((one.action != Action::load || access.action != Action::load) &&
          !streams().covers(known, one.touch.serial) &&
          !suits_host(access, one.touch, one.action)) {
        found = {one.touch.site, one.action};
      }
      return false;
    };
    for (std::size_t offset = access.offset(); crowds != nullptr && offset < end;
         offset = offset / 16 * 16 + 16)
      crowds->of_other_streams.sift(offset, end - offset, meet);
    return found;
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
  std::set<Site> device_only_;  // The atomics whose scope does not hold the host.
  HostFlags flags_{context};
  std::map<Address, std::optional<Look>> first_looks_;  // Empty if there was a second.
};

}  // namespace checker
