// A touch of memory that an asynchronous copy may still be writing, or a store to what it may still
// be reading. A copy ends when its thread awaits its group. One that is tied to an mbarrier ends
// for each thread when that thread learns that the barrier's phase is over.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis.hpp"

namespace checker {

class AsyncCopies : public Analysis {
 public:
  using Analysis::Analysis;

  // Each thread has a queue of groups for its small copies, and one for its bulk copies.
  enum class Queue : unsigned char { small, bulk };

  void launch_ends() { blocks_.clear(); }
  void block_ends() {
    if (const Block* const block = find_block()) report_unread(*block);
    blocks_.erase(running.block);
  }

  [[gnu::always_inline]] void access(const Access& access) {
    if (RARELY(follows_proxies || !blocks_.empty())) judge(access);
  }

  void barrier_opens() {
    Block* const block = find_block();
    if (block == nullptr) return;
    for (ThreadState& thread : block->threads) {
      learn(block->all_know, thread.knows);
      thread.synchronised = running.moment;
    }
  }
  void lanes_meet(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    Block* const block = find_block();
    if (block == nullptr ||
        warp.meetings[hip_cpu::first_of(lanes)].call != hip_cpu::WarpCall::synchronise)
      return;
    Phases joined;
    for (int pass = 0; pass < 2; ++pass) {
      for (hip_cpu::Lanes left = lanes; left != 0; left &= left - 1) {
        ThreadState& thread = block->threads[warp.first_thread + hip_cpu::first_of(left)];
        pass == 0 ? learn(joined, thread.knows) : learn(thread.knows, joined);
        thread.synchronised = running.moment;
      }
    }
  }

  // A copy of zeros alone has no source. `barrier` is 0 unless the copy reports to one.
  void copy_begins(const Access& to, const std::optional<Access>& from, Queue queue,
                   Address barrier) {
    Block& block = own_block();
    Copy copy{to, from, {to.site, running.number}, queue};
    if (barrier != 0) tie(block, copy.claim, barrier);
    for (const auto& side : {copy.to, copy.from}) {
      if (!side) continue;
      side->region->shared() ? mark(block, *side, copy.claim) : note_global(block, *side);
    }
    if (queue == Queue::bulk && follows_proxies) cross_proxies(block, copy);
    (barrier != 0 ? block.tied : block.threads[running.number].copies).push_back(copy);
  }

  void commit(Queue queue) {
    for (Copy& copy : own_thread().copies) copy.commits += copy.queue == queue ? 1 : 0;
  }

  // Ends the copies of all groups but the newest few, and returns the accesses that end with them.
  std::vector<Access> await(Queue queue, std::size_t groups_left, bool only_reads) {
    Block& block = own_block();
    ThreadState& thread = block.threads[running.number];
    std::vector<Access> ended;
    thread.wait_before_commit = Sites::root;
    for (Copy& copy : thread.copies) {
      if (copy.queue == queue && copy.commits == 0)
        thread.wait_before_commit = running.thread->site();
      if (copy.queue != queue || copy.commits <= groups_left) continue;
      for (std::optional<Access>* const side : {&copy.from, &copy.to}) {
        if (!*side || (only_reads && side == &copy.to)) continue;
        if ((*side)->region->shared()) mark(block, **side, {});
        ended.push_back(*std::exchange(*side, std::nullopt));
      }
    }
    erase_if(thread.copies, [](const Copy& copy) { return !copy.to; });
    return ended;
  }

  // The thread's small copies end with the barrier's present phase, if not before.
  void tie_copies(Address barrier) {
    Block& block = own_block();
    for (Copy& copy : block.threads[running.number].copies) {
      if (copy.queue != Queue::small || copy.claim.barrier != 0) continue;
      tie(block, copy.claim, barrier);
      mark(block, *copy.to, copy.claim);
    }
  }
  void phase_ends(Address barrier) {
    Block& block = own_block();
    ++block.phases[number_of(block, barrier)];
  }
  void phase_seen_to_end(Address barrier) {
    Block& block = own_block();
    const unsigned number = number_of(block, barrier);
    ThreadState& thread = block.threads[running.number];
    thread.knows.resize(block.phases.size());
    thread.knows[number] = block.phases[number];
    const auto has_ended = [&](const Copy& copy) { return is_over(thread.knows, copy.claim); };
    erase_if(block.tied, has_ended);
    erase_if(thread.copies, has_ended);
  }

  // It covers the thread's own stores, and those that it has synchronised with.
  void proxy_fence() {
    Block& block = own_block();
    block.threads[running.number].fenced = running.moment;
    block.all_fenced = std::max(block.all_fenced, block.threads[running.number].synchronised);
  }

  bool follows_proxies = false;

 private:
  using Phases =
      std::vector<std::uint32_t>;  // For each of the block's barriers, how many are over.

  struct Claim {
    Site site = Sites::root;
    unsigned thread = 0;
    std::uint32_t phase = 0;
    std::uint16_t barrier = 0;  // They count from 1.
    bool only_reads = false;
  };
  struct Copy {
    std::optional<Access> to, from;  // Until each has ended.
    Claim claim;
    Queue queue;
    std::size_t commits = 0;
  };
  struct Store {
    Moment moment = 0;
    Site site = Sites::root;
    unsigned thread = 0;
  };
  template <typename Note>
  struct EachByte {
    Note* at(const Access& access) {
      std::vector<Note>& notes = regions[access.region];
      notes.resize(access.region->usable.bytes);
      return &notes[access.offset()];
    }
    std::map<const Region*, std::vector<Note>> regions;
  };
  struct ThreadState {
    std::vector<Copy> copies;
    Phases knows;
    Site wait_before_commit = Sites::root;  // Its last wait, if a copy was then in no group.
    Moment fenced = 0, synchronised = 0;
  };
  struct Block {
    std::vector<ThreadState> threads;
    std::vector<Copy> tied;
    EachByte<Claim> claims;                      // Shared memory's.
    std::map<const Region*, bool> global_sides;  // Whether any copy has written there.
    std::map<Address, unsigned> barriers;
    Phases phases{0}, all_know;
    std::map<Address, Phases> carried;  // By each atomic, from those who change it to its readers.
    EachByte<Store> stores;             // Those that a bulk copy sees only after a proxy fence.
    Moment all_fenced = 0;
  };

  template <typename Test>
  static void erase_if(std::vector<Copy>& copies, Test test) {
    copies.erase(std::remove_if(copies.begin(), copies.end(), test), copies.end());
  }

  Block* find_block() {
    const auto found = blocks_.find(running.block);
    return found != blocks_.end() ? &found->second : nullptr;
  }
  Block& own_block() {
    Block& block = blocks_[running.block];
    block.threads.resize(running.thread_count);
    return block;
  }
  ThreadState& own_thread() { return own_block().threads[running.number]; }

  static unsigned number_of(Block& block, Address barrier) {
    const auto [found, is_new] = block.barriers.try_emplace(barrier, block.phases.size());
    if (is_new) block.phases.push_back(0);
    return found->second;
  }
  static void tie(Block& block, Claim& claim, Address barrier) {
    claim.barrier = static_cast<std::uint16_t>(number_of(block, barrier));
    claim.phase = block.phases[claim.barrier];
  }
  static bool is_over(const Phases& known, const Claim& claim) {
    return claim.barrier < known.size() && claim.phase < known[claim.barrier];
  }
  static void learn(Phases& known, const Phases& more) {
    known.resize(std::max(known.size(), more.size()));
    for (std::size_t i = 0; i < more.size(); ++i) known[i] = std::max(known[i], more[i]);
  }

  static void mark(Block& block, const Access& side, Claim claim) {
    claim.only_reads = side.action == Action::load;
    std::fill_n(block.claims.at(side), side.bytes, claim);
  }
  static void note_global(Block& block, const Access& side) {
    block.global_sides[side.region] |= side.action != Action::load;
  }

  [[gnu::noinline]] void judge(Access access) {
    Block* const block = follows_proxies ? &own_block() : find_block();
    if (block == nullptr) return;
    ThreadState& thread = block->threads[running.number];
    if (access.manner != Manner::plain) {
      if (access.reads()) thread.synchronised = running.moment;
      if (access.reads() && block->carried.count(access.address) > 0)
        learn(thread.knows, block->carried[access.address]);
      if (access.action != Action::load && !thread.knows.empty())
        learn(block->carried[access.address], thread.knows);
    }
    if (!access.region->shared()) return judge_global(*block, access);
    if (follows_proxies && access.action != Action::load) {
      std::fill_n(block->stores.at(access), access.bytes,
                  Store{running.moment, access.site, running.number});
    }
    const Claim* const claims = block->claims.at(access);
    for (std::size_t i = 0; i < access.bytes; ++i) {
      if (forbids(*block, claims[i], access)) return report(*block, access, claims[i]);
    }
  }

  void judge_global(const Block& block, const Access& access) {
    const auto found = block.global_sides.find(access.region);
    if (found == block.global_sides.end() || (access.action == Action::load && !found->second))
      return;
    const auto look_through = [&](const std::vector<Copy>& copies) {
      for (const Copy& copy : copies) {
        Claim claim = copy.claim;
        claim.only_reads = !copy.to->span().overlaps(access.span());
        const bool meets =
            !claim.only_reads || (copy.from && copy.from->span().overlaps(access.span()));
        if (meets && forbids(block, claim, access)) report(block, access, claim);
      }
    };
    look_through(block.tied);
    for (const ThreadState& thread : block.threads) look_through(thread.copies);
  }

  [[nodiscard]] bool forbids(const Block& block, const Claim& claim, const Access& access) const {
    return claim.site != Sites::root && (!claim.only_reads || access.action != Action::load) &&
           !is_over(block.all_know, claim) && !is_over(block.threads[running.number].knows, claim);
  }

  void cross_proxies(Block& block, const Copy& copy) {
    if (copy.to->region->shared()) {
      std::fill_n(block.stores.at(*copy.to), copy.to->bytes, Store{});
      return;
    }
    const Store* const first = block.stores.at(*copy.from);
    const Store* const unfenced =
        std::find_if(first, first + copy.from->bytes, [&](const Store& store) {
          return store.moment > std::max(block.all_fenced, block.threads[store.thread].fenced);
        });
    if (unfenced == first + copy.from->bytes || !is_news(copy.claim.site)) return;
    context.report(
        {sites.line(copy.claim.site),
         Kind::shared_race,
         {running.who() + " starts a bulk copy from " + copy.from->place(),
          {sites.line(unfenced->site),
           running.thread_name(unfenced->thread) + " writes there, with no proxy fence between"}},
         "a bulk copy may miss a thread's stores: put fence.proxy.async after them, and before the "
         "barrier"});
  }

  bool is_news(Site site) { return std::exchange(reported_, site) != site; }

  [[gnu::cold]] void report(const Block& block, const Access& access, const Claim& claim) {
    if (!is_news(access.site)) return;
    context.findings.blame(sites.line(access.site),
                           access.region->shared());  // It would show as a race too.
    Finding finding{
        sites.line(access.site),
        Kind::copy_not_awaited,
        {access.describe(running.who()),
         {sites.line(claim.site),
          running.thread_name(claim.thread) + " starts a copy " +
              (claim.only_reads ? "from" : "to") + " there, and " +
              (claim.barrier == 0 ? "has not waited"
                                  : "this thread has not seen its barrier's phase end")}},
        "commit the copy and wait for it, and only then synchronise the threads: a barrier "
        "completes no copy"};
    if (claim.barrier != 0) {
      finding.remedy =
          "wait for the phase that the copy belongs to, and let that phase expect all of its bytes "
          "or arrivals";
    } else if (const Site wait = block.threads[claim.thread].wait_before_commit;
               wait != Sites::root) {
      finding.details.emplace_back(sites.line(wait),
                                   "it last waited here, when its newest group was not committed");
      finding.remedy = "commit before the wait, which counts only committed groups";
    }
    context.report(finding);
  }

  [[gnu::cold]] void report_unread(const Block& block) {
    for (const ThreadState& thread : block.threads) {
      for (const Copy& copy : thread.copies) {
        if (!copy.from || !copy.from->region->shared() || !is_news(copy.claim.site)) continue;
        context.report({sites.line(copy.claim.site),
                        Kind::copy_not_awaited,
                        {running.who(copy.claim.thread) + " starts a copy from " +
                         copy.from->place() + ", and its block ends before it waits"},
                        "shared memory ends with its block: commit the copy, and wait until it has "
                        "been read"});
      }
    }
  }

  std::map<std::uint64_t, Block> blocks_;  // Those that have begun a copy, and have not ended.
  Site reported_ = Sites::root;
};

}  // namespace checker
