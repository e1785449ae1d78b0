// The memory model: every reason why two accesses to one byte, of which one writes, do not race.
// The rules are numbered as in docs/checker.md.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "flags.hpp"
#include "locks.hpp"

namespace checker {

class Order {
 public:
  explicit Order(Context& context) : context_(context), running(context.running) {}

  void launch_begins() {
    first_block_ = context_.streams.upcoming();
    first_unsure_ = context_.streams.first_unsure(context_.streams.stream());
    after_gap_ = 0;
    if (!flags_.empty()) flags_ = {}, first_releases_ = {};
    locks_.launch_begins();
  }

  void block_begins() {
    serial_ = context_.streams.next_serial();
    clock.block_begins(context_.model);
    locks_.block_begins(serial_);
    threads_.clear();
    block_knows_.clear();
    all_fenced_until_ = 0;
    unfenced_.assign(running.thread_count, 0);
    signalled_ = false;
    note_phase();
  }

  void block_swaps(Shelf& shelf) {
    shelf.swap(serial_, clock, threads_, block_knows_, all_fenced_until_, unfenced_, signalled_,
               phase_time_);
    locks_.block_swaps(shelf);
  }

  void unwatched_blocks_ran() { after_gap_ = context_.streams.upcoming(); }

  [[nodiscard, gnu::always_inline]] Touch touch_for(const Access& access) const {
    return {access.view & 0xF,       access.manner == Manner::is_volatile && has_fenced(),
            clock.now() & 0x7FFFFFF, serial_,
            access.site & 0xFFFFF,   static_cast<unsigned>(access.manner) & 3,
            running.number & 0x3FF};
  }

  // For shared memory: whether it was made since the last barrier.
  [[nodiscard]] bool is_of_this_phase(const Touch& touch) const {
    return touch.time() >= phase_time_;
  }

  // Rule 1: a thread's own order, barriers, __syncwarp and streams. Nearly every pair ends here.
  [[nodiscard, gnu::always_inline]] bool synchronised(const Touch& earlier, bool shared) const {
    if (shared && !is_of_this_phase(earlier)) return true;  // Each block has its own shared memory.
    if (earlier.serial == serial_) {
      return earlier.clock < clock.phase_start() || earlier.thread == running.number ||
             (clock.now() != clock.phase_start() &&
              clock.warp_of(earlier.thread) == clock.warp_of(running.number) &&
              earlier.clock < clock.last_met(running.number, earlier.thread));
    }
    return earlier.serial < first_unsure_ ||
           (earlier.serial < first_block_ &&
            context_.streams.covers(context_.streams.stream(), earlier.serial));
  }

  // Rule 2: two atomics, if each one's scope holds the other's thread.
  [[nodiscard]] bool both_atomic(const Touch& earlier, const Access& access) const {
    const Manner least = earlier.serial == serial_ ? Manner::block_atomic : Manner::device_atomic;
    return earlier.manner() >= least && access.manner >= least;
  }

  // Rule 3: a hand-off. The writer fences and then changes a flag. The reader sees the change and
  // then fences. The scope of each of the four steps must hold both threads.
  [[nodiscard, gnu::noinline]] bool handed_off(Touch earlier, Form access) const {
    // The chain of hand-offs may have led through blocks that nobody watched.
    if (signalled_ && earlier.serial >= first_block_ && earlier.serial < after_gap_) return true;
    return knows_of(earlier, needs_no_fence(access));
  }

  // Which thread takes a lock first is chance, so every holder needs the reader's fence.
  [[nodiscard]] bool ordered_by_luck(const Touch& earlier, Action action) const {
    const bool needs_fence = earlier.manner() == Manner::plain || action == Action::store;
    return needs_fence && locks_.held_unfenced(earlier, running.number);
  }

  // Whether a fence by this thread would make it a hand-off.
  [[nodiscard]] bool lacks_readers_fence(const Touch& earlier) const {
    return knows_of(earlier, true);
  }

  void fence(hip_cpu::Scope scope, bool acquires, bool releases) {
    if (scope == hip_cpu::Scope::thread) return;
    const bool wide = scope != hip_cpu::Scope::block;
    if (acquires) acquire(own(), wide);
    if (acquires) locks_.acquire(running.number, wide, clock);
    if (!releases) return;
    own().fence = fence_now();
    if (wide) own().wide_fence = own().fence;
    if (wide) unfenced_[running.number] = 0;
  }

  // For an access that is atomic or volatile: it may see a flag, and it may change one.
  void sees(const Access& access) {
    signalled_ |= !access.region->shared();
    const Flag* const flag = access.reads() ? flag_at(access) : nullptr;
    if (flag == nullptr || flag->first > flag->changes) return;
    ThreadState sight;
    ThreadState& into = access.acquires ? sight : own();
    if (const auto near = flag->passes_on_in_block.find(serial_);
        near != flag->passes_on_in_block.end()) {
      into.seen_near.add(near->second);
      into.seen_near.add({flag, flag->first, flag->changes, serial_, flag->time});
    }
    if (is_wide(access)) into.seen_far.add(flag->passes_on);
    if (is_wide(access)) into.seen_far.add({flag, flag->first, flag->changes, 0, flag->time});
    own().knows.add(sight.seen_near);
    own().knows.add(sight.seen_far);
  }

  void changes(const Access& access) {
    const bool gives_back = locks_.holds(running.number, access.address);
    if (gives_back) locks_.give_back(running.number, access.releases || has_fenced(), clock);
    const bool swaps = access.atomic == hip_cpu::AtomicKind::compare ||
                       access.atomic == hip_cpu::AtomicKind::exchange;
    swap_ = swaps && !gives_back ? std::optional(std::pair(access, value_at(access.span())))
                                 : std::nullopt;
    if (!access.reads()) overwrites(access);
    if (!access.releases && !has_fenced() && all_fenced_until_ == 0) return;
    const ThreadState& thread = own();
    const Fence near = access.releases ? fence_now() : thread.fence;
    const Fence far = !is_wide(access) ? Fence{} : access.releases ? near : thread.wide_fence;
    Flag& flag = flags_[running.key_of(access.address, *access.region)];
    if (std::exchange(flag.last_block, serial_) != serial_ && access.region->shared())
      flag.end_release_sequence();
    ++flag.changes;
    flag.time = ++releases_;
    publish(flag, near, false);
    publish(flag, far, true);
    publish(flag, {0, 0, all_fenced_until_}, is_wide(access));
    const bool reaches_far = is_wide(access) && (far.thread != 0 || all_fenced_until_ != 0);
    for (const Sights* known : {&thread.knows, &std::as_const(block_knows_)}) {
      flag.passes_on_in_block[serial_].add(*known);
      if (reaches_far) flag.passes_on.add(*known);
    }
  }

  // For any store, plain or not.
  [[gnu::noinline]] void overwrites(Access store) {
    const auto found = flags_.find(running.key_of(store.address, *store.region));
    if (found != flags_.end()) found->second.end_release_sequence();
  }

  // A swap that has changed its place may have taken a lock.
  void atomic_changed_memory() {
    if (!swap_) return;
    const auto [access, free_value] = *std::exchange(swap_, std::nullopt);
    locks_.take(running.number, access.address, free_value, clock.tick());
    if (access.acquires) locks_.acquire(running.number, is_wide(access), clock);
  }

  void stored_globally() { unfenced_[running.number] = 1; }

  // Rule 4, first part: a volatile or atomic read of the data needs no fence before it. Nor does a
  // volatile store to the place that the thread has just read.
  static bool needs_no_fence(Form access) {
    return access.manner != Manner::plain && (access.reads() || access.follows_own_load);
  }
  void stores_after_own_load() { locks_.acquire(running.number, true, clock); }

  // Rule 4, second part: a barrier after the flag was seen counts as the reader's fence. Threads
  // may also each fence their own stores before it, and leave it to one of them to raise the flag.
  void barrier_opens() {
    locks_.all_acquire(clock);
    clock.barrier_opens();
    note_phase();
    bool any_fenced = false;
    for (ThreadState& thread : threads_) {
      acquire(thread, true);
      block_knows_.add(thread.knows);
      thread.knows.clear();
      any_fenced |= thread.wide_fence.thread != 0;
    }
    if (any_fenced && std::count(unfenced_.begin(), unfenced_.end(), 1) == 0) {
      all_fenced_until_ = clock.phase_start();
    }
  }

  void lanes_synchronise(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    clock.lanes_synchronise(warp, lanes, running.thread_count);
    for (const auto list : {&ThreadState::knows, &ThreadState::seen_near, &ThreadState::seen_far}) {
      Sights joined;
      for (int pass = 0; pass < 2 && !threads_.empty(); ++pass) {
        for (hip_cpu::Lanes left = lanes; left != 0; left &= left - 1) {
          Sights& own = threads_[warp.first_thread + hip_cpu::first_of(left)].*list;
          joined.add(own);
          own = joined;
        }
      }
    }
  }

  // Rule 5: the flag itself. A volatile store may follow a fence, as when it gives back a lock.
  // And whoever has seen a flag's last change may read or reset it.
  [[nodiscard]] bool is_flag(const Touch& earlier, Action earlier_action, const Access& access,
                             bool is_lock) const {
    const bool raises = access.action == Action::store && touch_for(access).fenced;
    const bool raised = earlier_action == Action::store && earlier.fenced;
    if (raised && (access.is_atomic() || (raises && is_lock))) return true;
    if (raises && earlier.manner() >= Manner::block_atomic) return true;
    const Flag* const flag = flag_at(access);
    const bool by_plain_read = !access.is_volatile_load() && !access.is_atomic();
    return (earlier_action == Action::update || raised) && by_plain_read && flag != nullptr &&
           knows(true, 0, [&](const Sight& sight) {
             return sight.flag == flag && sight.changes + 1 >= sight.flag->changes;
           });
  }

  // Rule 5, too: a volatile load may poll a flag, and the thread may then store to that flag, if no
  // other thread waits for the same value. An atomicCAS loop may begin with a plain load. Only what
  // the thread does next shows what a load was for, so the sites are learnt as the program runs.
  [[nodiscard]] bool waits_or_guesses(Site load, Manner writer) const {
    return (writer != Manner::plain && polls.count(load) > 0) ||
           (writer >= Manner::block_atomic && guesses.count(load) > 0);
  }

  // Rule 6: threads may all store the same value, unless two blocks index by threadIdx alone.
  static bool stores_agree(bool same_value, bool ignores_block_index) {
    return same_value && !ignores_block_index;
  }

  [[nodiscard]] Serial serial() const { return serial_; }
  [[nodiscard]] Serial first_block() const { return first_block_; }
  [[nodiscard]] Serial first_unsure() const { return first_unsure_; }
  [[nodiscard]] std::uint64_t phase_time() const { return phase_time_; }
  [[nodiscard]] bool has_flags() const { return !flags_.empty(); }
  [[nodiscard]] bool has_hand_offs() const { return !threads_.empty(); }
  [[nodiscard]] bool signalled() const { return signalled_; }

  BlockClock clock;
  std::set<Site> polls, guesses;

 private:
  struct Fence {  // It publishes the accesses before these clocks.
    Clock thread = 0, warp = 0, block = 0;
  };
  struct ThreadState {
    Fence fence, wide_fence;     // Its last of any scope, and of the device's.
    Sights seen_near, seen_far;  // Any fence acquires the first; only the device's the second.
    Sights knows;                // What it has acquired.
  };

  void note_phase() {
    phase_time_ = Touch{0, 0, clock.phase_start() & 0x7FFFFFF, serial_, 0, 0, 0}.time();
  }

  [[nodiscard]] const Flag* flag_at(const Access& access) const {
    const auto found = flags_.find(running.key_of(access.address, *access.region));
    const bool is_ours =
        found != flags_.end() && (!access.region->shared() || found->second.last_block == serial_);
    return is_ours ? &found->second : nullptr;
  }

  static bool is_wide(const Access& access) { return access.manner != Manner::block_atomic; }

  static void acquire(ThreadState& thread, bool wide) {
    thread.knows.add(thread.seen_near);
    thread.seen_near.clear();
    if (wide) thread.knows.add(thread.seen_far);
    if (wide) thread.seen_far.clear();
  }

  Fence fence_now() {
    return {clock.tick(), clock.warp_start(running.number), clock.phase_start()};
  }

  // Itself, its warp and its block: whoever's releases may publish a thread's accesses.
  [[nodiscard]] std::array<unsigned, 3> circles_of(unsigned thread) const {
    return {thread, Flag::any_in_warp + clock.warp_of(thread), Flag::any_in_block};
  }

  void publish(Flag& flag, const Fence& fence, bool beyond_block) {
    const std::array clocks{fence.thread, fence.warp, fence.block};
    const auto circles = circles_of(running.number);
    for (std::size_t i = 0; i < circles.size(); ++i) {
      flag.publish(serial_, circles[i], clocks[i], beyond_block);
      first_releases_.add(serial_, circles[i], clocks[i], releases_);
    }
  }

  [[nodiscard]] bool knows_of(const Touch& touch, bool or_has_seen) const {
    const auto circles = circles_of(touch.thread);
    return std::any_of(circles.begin(), circles.end(), [&](unsigned who) {
      return knows(or_has_seen, first_releases_.of(touch, who),
                   [&](const Sight& sight) { return sight.flag->published(touch, who, sight); });
    });
  }

  template <typename Test>
  [[nodiscard]] bool knows(bool or_has_seen, ReleaseTime since, Test test) const {
    if (threads_.empty()) return false;
    const ThreadState& thread = threads_[running.number];
    return thread.knows.any(since, test) || block_knows_.any(since, test) ||
           (or_has_seen && (thread.seen_near.any(since, test) || thread.seen_far.any(since, test)));
  }

  [[nodiscard]] bool has_fenced() const {
    return !threads_.empty() && threads_[running.number].fence.thread != 0;
  }

  ThreadState& own() {
    threads_.resize(running.thread_count);
    return threads_[running.number];
  }

  Context& context_;
  Running& running;
  Serial serial_ = 0, first_block_ = 0, first_unsure_ = 0, after_gap_ = 0;
  bool signalled_ = false;  // This block has made an atomic or volatile access to global memory.
  std::unordered_map<Address, Flag> flags_;
  FirstReleases first_releases_;
  ReleaseTime releases_ = 0;
  Locks locks_;
  std::optional<std::pair<Access, std::uint64_t>> swap_;  // About to happen, and the old value.
  std::vector<ThreadState> threads_;  // Empty until the block fences or sees a flag.
  std::vector<char> unfenced_;        // Whether each thread has stored since its last fence.
  Sights block_knows_;
  Clock all_fenced_until_ = 0;
  std::uint64_t phase_time_ = 0;
};

}  // namespace checker
