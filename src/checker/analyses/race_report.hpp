// Words a race, and chooses its remedy from what was seen.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "aliasing.hpp"
#include "order/block.hpp"

namespace checker {

struct Race {
  Access access;
  unsigned thread;
  Touch other;
  Action other_action;
  Site last_barrier;
  bool after_an_atomic;                           // On global memory, by this block.
  std::optional<std::uint64_t> other_block = {};  // None if it is in another stream.
  bool writer_read_here = false;  // The other thread made this same load before its store.
  bool lost_update = false;       // And this thread went on to the same store.

  [[nodiscard]] bool both_store() const {
    return access.action == Action::store && other_action == Action::store;
  }
  [[nodiscard]] bool same_block() const { return other_block == block_number(); }

  // Two blocks index by threadIdx alone, which is a fault even if their values agree.
  [[nodiscard]] bool ignores_block_index() const {
    return other_block && !same_block() && thread == other.thread && thread > 0 &&
           access.offset() == thread * access.bytes;
  }

  // The read ends one round of a loop, and the write begins the next.
  [[nodiscard]] bool write_overtakes() const {
    const auto [load, store] = load_and_store();
    return same_block() && sites.precedes(store, last_barrier) &&
           sites.precedes(last_barrier, load);
  }

  // One of the two threads waits at a barrier between the accesses, and the other went past it.
  [[nodiscard]] bool spans_a_skipped_barrier() const {
    const auto [load, store] = load_and_store();
    const Site own = running.threads[thread].site();
    const Site others = running.threads[other.thread].site();
    const auto between = [load = load, store = store](Site site) {
      return sites.precedes(load, site) != sites.precedes(store, site);
    };
    return same_block() && running.barrier_failed && own != others &&
           (between(own) || between(others));
  }

  [[nodiscard]] std::pair<Site, Site> load_and_store() const {
    const Site others = other.site;
    return access.action == Action::load ? std::pair(access.site, others)
                                         : std::pair(others, access.site);
  }
};

inline constexpr const char* streams_remedy =
    "use one stream for both, or order the streams with hipStreamWaitEvent";

inline std::string remedy_between_blocks(const Race& race) {
  if (race.both_store()) {
    return race.thread == race.other.thread
               ? "give each thread an element of its own: the index must use blockIdx too"
               : "give each thread an element of its own: mend the index, or test it at every edge";
  }
  if (race.after_an_atomic && race.other_action == Action::store) {
    return "to hand data to another block, put __threadfence() between its write and the atomic";
  }
  if (race.writer_read_here && sites.precedes(race.access.site, race.other.site)) return "";
  return "a barrier does not reach other blocks: split the kernel into two launches, with separate "
         "input and output";
}

inline std::string remedy_by_barrier(const Race& race) {
  if (race.access.action == Action::atomic || race.other_action == Action::atomic) {
    return "put __syncthreads() between the atomics and the plain access";
  }
  if (race.both_store()) {
    return "give each thread a slot of its own, or put __syncthreads() between the writes";
  }
  const auto [load, store] = race.load_and_store();
  if (sites.line(load) == sites.line(store)) {
    return "read into a local variable, call __syncthreads(), then write; in a loop, end each "
           "round with another";
  }
  if (race.write_overtakes()) {
    return "put __syncthreads() after the read, before the next round's write";
  }
  if (sites.precedes(load, race.last_barrier) && sites.precedes(race.last_barrier, store)) {
    return "put __syncthreads() after the write, before the next round's read";
  }
  return sites.precedes(load, store) ? "put __syncthreads() between the read and the write"
                                     : "put __syncthreads() between the write and the read";
}

// `all` is the races of the same phase.
inline std::string remedy_for(const Race& race, const std::vector<Race>& all) {
  const Access& access = race.access;
  if (!race.other_block) return streams_remedy;
  if (race.lost_update) {
    // Where two different stores collide there too, as in a swap, it is no simple update.
    const bool swaps = std::any_of(all.begin(), all.end(), [&](const Race& r) {
      return r.both_store() && r.access.site != r.other.site &&
             (r.access.site == race.other.site || r.other.site == race.other.site);
    });
    return swaps ? "" : "threads update one place at once: use atomicAdd, or another atomic";
  }
  if (access.is_poll) return "raise the flag with __threadfence() and then atomicExch";
  if (!race.same_block()) return remedy_between_blocks(race);
  if (race.both_store() && access.view != race.other.view) return alias_remedy;
  if (access.is_volatile && race.other.is_volatile && !race.both_store() &&
      BlockOrder::warp_of(race.thread) == BlockOrder::warp_of(race.other.thread)) {
    return "volatile orders nothing: put __syncwarp() between a warp's reads and writes, or use a "
           "shuffle";
  }
  const bool other_blocks_reach_it = !access.region->shared() && count_of(gridDim) > 1;
  return remedy_by_barrier(race) +
         (other_blocks_reach_it ? "; if blocks meet there too, use two launches" : "");
}

inline std::string there_too(Site site, const std::string& who, Action action) {
  return sites.line(site).text() + ": " + who + " " + Access{{action}, site, 0, 0, nullptr}.verb() +
         " there too, ";
}

inline void report_race(Race race, const std::vector<Race>& all) {
  const std::string remedy = remedy_for(race, all);
  const bool aliased = race.access.view != race.other.view;
  const unsigned view = race.access.view;
  if (race.access.action == Action::load && race.write_overtakes()) {  // The write is to blame.
    const Touch store = race.other;
    race.other.thread = std::exchange(race.thread, store.thread) & 0x3FF;
    race.other.site = std::exchange(race.access.site, store.site) & 0xFFFFF;
    std::swap(race.access.action, race.other_action);
  }
  const Line here = sites.line(race.access.site);
  const Line there = sites.line(race.other.site);
  const bool shared = race.access.region->shared();
  const bool here_is_new = findings.blame(here, shared);
  const bool there_is_new = findings.blame(there, shared) || here == there;
  if (!here_is_new || !there_is_new || race.spans_a_skipped_barrier()) return;

  const std::string other = !race.other_block ? "work in another stream"
                            : race.same_block()
                                ? thread_name(race.other.thread)
                                : block_and_thread(race.other.thread, *race.other_block);
  Finding finding{
      here,
      shared ? "race on shared memory" : "race on global memory",
      {race.access.describe(block_and_thread(race.thread)),
       there_too(race.other.site, other, race.other_action) +
           (race.same_block() ? "with no barrier between" : "and nothing orders the two")},
      remedy};
  if (aliased) finding.details.push_back(alias_of(view, race.other.view));
  findings.report(finding);
}

}  // namespace checker
