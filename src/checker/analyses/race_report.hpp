// Words a race, and chooses its remedy from what was seen.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "../model/order.hpp"
#include "aliasing.hpp"

namespace checker {

struct Race {
  Access access;
  unsigned thread;
  Touch other;
  Action other_action;
  Site last_barrier;
  Moment moment;
  std::uint64_t block;
  std::optional<std::uint64_t> other_block = {};  // None if it is in another stream.
  std::optional<Site> own_load = {};              // That this volatile store follows.
  bool same_block = false, same_warp = false;
  bool after_a_signal = false;  // This block has made an atomic or volatile global access.
  bool after_syncwarp = false, lacks_readers_fence = false;
  bool writer_read_here = false;  // The other thread made this same load before its store.
  bool lost_update = false;       // And this thread went on to the same store.
  bool tests_then_sets = false;   // Both threads waited for one value, and then stored.

  [[nodiscard]] bool both_store() const {
    return access.action == Action::store && other_action == Action::store;
  }
  [[nodiscard]] bool has_a_load() const {
    return access.action == Action::load || other_action == Action::load;
  }
  [[nodiscard]] bool has_a_volatile_load() const {
    return access.is_volatile_load() ||
           (other_action == Action::load && other.manner() == Manner::is_volatile);
  }
  [[nodiscard]] Manner manner_of_writer() const {
    return access.action == Action::load ? other.manner() : access.manner;
  }

  [[nodiscard]] bool ignores_block_index() const {
    return other_block && !same_block && thread == other.thread && thread > 0 &&
           access.offset() == thread * access.bytes;
  }

  [[nodiscard]] std::pair<Site, Site> load_and_store() const {
    const Site others = other.site;
    return access.action == Action::load ? std::pair(access.site, others)
                                         : std::pair(others, access.site);
  }
};

inline constexpr const char* streams_remedy =
    "use one stream for both, or order the streams with hipStreamWaitEvent";

class RaceReport : Analysis {
 public:
  RaceReport(Context& shared, const Race& found, bool polls)
      : Analysis(shared),
        race(found),
        load(found.load_and_store().first),
        store(found.load_and_store().second),
        polls_(polls) {}

  // `all` is the races of the same phase.
  [[gnu::cold]] void make(const std::vector<Race>& all) {
    Race told = race;
    const bool at_load = race.access.action == Action::load;
    if (at_load ? write_overtakes() : polls_) {  // The other access is the one to look at.
      told.other.thread = std::exchange(told.thread, race.other.thread) & 0x3FF;
      told.other.site = std::exchange(told.access.site, race.other.site) & 0xFFFFF;
      std::swap(told.access.action, told.other_action);
    }
    const bool swapped = told.access.site != race.access.site;
    const bool shared = race.access.region->shared();
    const Line here = sites.line(told.access.site);
    const Line there = sites.line(told.other.site);
    const Kind kind = shared ? Kind::shared_race : Kind::global_race;
    if (!context.findings.allows(here, kind) && !context.doubts(here, kind) &&
        !context.doubts(there, kind)) {
      const bool here_is_new = context.findings.blame(here, shared);
      const bool there_is_new = context.findings.blame(there, shared) || here == there;
      if (!here_is_new || !there_is_new || spans_a_skipped_barrier()) return;
    }

    const std::uint64_t block = swapped ? race.other_block.value_or(race.block) : race.block;
    const std::string other =
        !race.other_block ? "work in another stream"
        : race.same_block
            ? running.thread_name(told.other.thread)
            : running.who(told.other.thread, swapped ? race.block : *race.other_block);
    Finding finding{
        here,
        kind,
        {told.access.describe(running.who(told.thread, block)),
         {there, other + " " + verb_for(told.other_action) + " there too, " +
                     (race.same_block ? "with no barrier between" : "and nothing orders the two")}},
        remedy(all),
        race.moment};
    if (race.access.view != race.other.view) {
      finding.details.emplace_back(alias_of(running, race.access.view, race.other.view));
    }
    context.report(finding);
  }

 private:
  // The read ends one round of a loop, and the write begins the next.
  [[nodiscard]] bool write_overtakes() const {
    return race.same_block && sites.precedes(store, race.last_barrier) &&
           sites.precedes(race.last_barrier, load);
  }

  // One of the two threads waits at a barrier between the accesses, and the other went past it.
  [[nodiscard]] bool spans_a_skipped_barrier() const {
    if (!race.same_block || !running.barrier_failed || race.block != running.block) return false;
    const Site own = running.threads[race.thread].site();
    const Site others = running.threads[race.other.thread].site();
    const auto between = [&](Site site) {
      const bool inside = sites.precedes(load, site) != sites.precedes(store, site);
      return site != Sites::root && inside != write_overtakes();
    };
    return own != others && (between(own) || between(others));
  }

  [[nodiscard]] std::string remedy(const std::vector<Race>& all) const {
    const Access& access = race.access;
    if (access.is_atomic() && race.other.manner() >= Manner::block_atomic) {
      return "an atomic with a block's scope holds only within its block: use atomicAdd, or "
             "another atomic without _block";
    }
    if (!race.other_block) return streams_remedy;
    if (race.tests_then_sets) {
      return "two threads can both see the lock free: take it with atomicCAS, which tests and sets "
             "in one step";
    }
    if (race.lacks_readers_fence) {
      return std::string("the reader needs a fence too: put __threadfence") +
             (access.region->shared() ? "_block" : "") +
             "() after taking the lock or seeing the flag";
    }
    if (race.lost_update) {
      // Where two different stores collide there too, as in a swap, it is no simple update.
      const bool swaps = std::any_of(all.begin(), all.end(), [&](const Race& r) {
        return r.both_store() && r.access.site != r.other.site &&
               (r.access.site == race.other.site || r.other.site == race.other.site);
      });
      return swaps ? "" : "threads update one place at once: use atomicAdd, or another atomic";
    }
    if (polls_) return "raise the flag with __threadfence() and then atomicExch";
    if (!race.same_block) return remedy_between_blocks();
    if (race.both_store() && access.view != race.other.view) return alias_remedy;
    if (race.after_syncwarp && !race.same_warp) {
      return "__syncwarp() orders only its own warp, and these threads are in two: use "
             "__syncthreads() until one warp does all the work";
    }
    if (access.manner == Manner::is_volatile && race.other.manner() == Manner::is_volatile &&
        !race.both_store() && race.same_warp) {
      return "volatile orders nothing: put __syncwarp() between a warp's reads and writes, or use "
             "a shuffle";
    }
    const bool other_blocks_reach_it = !access.region->shared() && running.blocks() > 1;
    return remedy_by_barrier() +
           std::string(other_blocks_reach_it ? "; if blocks meet there too, use two launches" : "");
  }

  [[nodiscard]] const char* remedy_between_blocks() const {
    if (race.both_store()) {
      return race.thread == race.other.thread
                 ? "give each thread an element of its own: the index must use blockIdx too"
                 : "give each thread an element of its own: mend the index, or test it at every "
                   "edge";
    }
    if (race.after_a_signal && race.other_action == Action::store) {
      return "to hand data to another block, put __threadfence() between its write and the atomic";
    }
    if (race.writer_read_here && sites.precedes(race.access.site, race.other.site)) return "";
    return "a barrier does not reach other blocks: split the kernel into two launches, with "
           "separate input and output";
  }

  [[nodiscard]] const char* remedy_by_barrier() const {
    if (race.same_warp && std::strstr(sites.place(store).file, "/include/mma.h") != nullptr)
      return "store_matrix_sync orders nothing: put __syncwarp() after it";
    if (race.access.action == Action::update || race.other_action == Action::update) {
      return "put __syncthreads() between the atomics and the plain access";
    }
    if (race.both_store()) {
      return "give each thread a slot of its own, or put __syncthreads() between the writes";
    }
    if (sites.line(load) == sites.line(store)) {
      if (sites.place(load).foreign != 0 && sites.place(store).foreign != 0) {
        return "put __syncthreads() before this call uses the same storage again";
      }
      return "read into a local variable, call __syncthreads(), then write; in a loop, end each "
             "round with another";
    }
    if (write_overtakes())
      return "put __syncthreads() after the read, before the next round's write";
    if (sites.precedes(load, race.last_barrier) && sites.precedes(race.last_barrier, store)) {
      return "put __syncthreads() after the write, before the next round's read";
    }
    return sites.precedes(load, store) ? "put __syncthreads() between the read and the write"
                                       : "put __syncthreads() between the write and the read";
  }

  const Race& race;
  Site load, store;
  bool polls_;
};

}  // namespace checker
