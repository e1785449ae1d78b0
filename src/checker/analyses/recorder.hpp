// Records blocks for the replay. Any block may turn out to have a finding, so each is recorded, and
// is kept or dropped when it ends.
#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "analysis.hpp"
#include "block_tape.hpp"

namespace checker {

class Recorder : public Analysis {
 public:
  using Analysis::Analysis;

  // What only the runtime can tell.
  struct Sources {
    RecordedMemory (*describe)(const Region&);
    bool (*loads_unset)(const Access&);
  };
  // It gives none where no replay is wanted.
  static inline const Sources* (*connect)() = nullptr;

  Scene scene;

  void launch_begins() {
    sources_ = connect != nullptr ? connect() : nullptr;
    if (sources_ != nullptr) begin_launch();
  }
  void launch_ends() {
    if (sources_ != nullptr) end_launch();
  }
  void block_ends() {
    if (sources_ != nullptr) end_block();
  }
  [[gnu::always_inline]] void access(const Access& access) {
    if (RARELY(sources_ != nullptr)) record(access);
  }
  [[gnu::cold]] void stray(const Access& access) {
    if (sources_ == nullptr || access.region == nullptr) return;
    catch_up();
    add({Deed(access.action), access.region, access.bytes, {}, true}, access, 0);
  }
  void thread_pauses(bool at_barrier) {
    if (sources_ != nullptr) record_pause(at_barrier);
  }
  void barrier_opens() {
    if (sources_ != nullptr) ++catch_up().phase;
  }
  void lanes_meet(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    if (sources_ != nullptr) record_meeting(warp, lanes);
  }
  void shuffle_reads(unsigned lane, bool present) {
    if (sources_ != nullptr && present) record_shuffle(lane);
  }

 private:
  // In entries. Each takes about 28 bytes.
  static constexpr std::size_t most_of_a_launch = 800'000, most_of_a_scene = 1'600'000;
  static constexpr std::size_t most_blocks = 256, most_launches = 32;

  // A store is heard of before it happens, so its value is fetched at the next event.
  struct Promise {
    RecordedBlock* block;
    std::size_t move;
    Span span;
  };

  [[gnu::noinline]] void begin_launch() {
    findings_seen_ = context.findings.all.size();
    launch_ = {};
    launch_.number = ++scene.launch_count;
    launch_.kernel = running.kernel;
    launch_.grid = running.launch->grid;
    launch_.block = running.launch->block;
  }

  [[gnu::noinline]] void end_launch() {
    catch_up();
    for (auto& [number, tape] : tapes_) keep_or_drop(tape);
    tapes_.clear();
    if (!launch_.blocks.empty()) scene.launches.push_back(std::move(launch_));
    sources_ = nullptr;
  }

  [[gnu::noinline]] void end_block() {
    keep_or_drop(catch_up());
    tapes_.erase(running.block);
  }

  void keep_or_drop(BlockTape& tape) {
    RecordedBlock& block = tape.block;
    const auto is_this_kernel = [&](const RecordedLaunch& old) {
      return old.kernel == launch_.kernel;
    };
    const bool has_room =
        scene.size + block.size <= most_of_a_scene &&
        (scene.launches.size() < most_launches ||
         std::none_of(scene.launches.begin(), scene.launches.end(), is_this_kernel));
    const bool is_wanted = launch_.blocks.empty() || block.number + 1 == running.blocks() ||
                           (launch_.size + block.size <= most_of_a_launch / launch_.number &&
                            launch_.blocks.size() < most_blocks);
    if (block.moves.empty() || !(tape.suspect || (has_room && is_wanted))) return;
    launch_.size += block.size;
    scene.size += block.size;
    launch_.blocks.push_back(std::move(block));
  }

  BlockTape& own_tape() {
    BlockTape& tape = tapes_[running.block];
    tape.block.number = running.block;
    return tape;
  }

  // Takes note of the stores and the findings since the last event.
  BlockTape& catch_up() {
    for (const auto& [block, move, span] : promises_)
      block->moves[move].values.append(pointer_to(span.start), span.bytes);
    promises_.clear();
    BlockTape& tape = own_tape();
    for (; findings_seen_ < context.findings.all.size(); ++findings_seen_) {
      const Moment moment = context.findings.all[findings_seen_].moment;
      scene.witnesses[findings_seen_] = {launch_.number, running.block, running.number,
                                         moment != 0 ? moment : running.moment};
      tape.suspect = true;
    }
    return tape;
  }

  Move* add(const Move& like, const Access& access, std::size_t skipped) {
    if (launch_.memories.count(access.region) == 0)
      launch_.memories[access.region] = sources_->describe(*access.region);
    return own_tape().add(like, running, running.number, access.site,
                          static_cast<std::int64_t>(access.offset() + skipped));
  }

  static std::size_t width_of(const Access& access) {
    return !access.is_range && access.bytes <= 16 ? access.bytes : access.piece_bytes();
  }

  [[gnu::noinline]] void record(Access access) {
    BlockTape& tape = catch_up();
    const bool loads = access.action == Action::load, global = !access.region->shared();
    const bool unset = loads && global && sources_->loads_unset(access);
    // That finding comes only when the launch ends.
    if (unset) tape.suspect |= unset_loads_.insert(access.site).second;
    const Move like{Deed(access.action), access.region, width_of(access),
                    access.is_atomic() ? ValueType::untyped : access.type};
    for (std::size_t done = 0; done < access.bytes; done += like.bytes) {
      Move* const move = add(like, access, done);
      if (move == nullptr) return;
      const Span span{access.address + done, like.bytes};
      if (unset) move->unset.push_back(static_cast<std::int64_t>(move->threads.size() - 1));
      if (loads && global) move->values.append(pointer_to(span.start), span.bytes);
      if (!loads)
        promises_.push_back({&tape.block, std::size_t(move - &tape.block.moves[0]), span});
    }
  }

  [[gnu::noinline]] void record_pause(bool at_barrier) {
    BlockTape& tape = catch_up();
    if (at_barrier) tape.add({Deed::barrier}, running, running.number, running.thread->site(), 0);
  }

  [[gnu::noinline]] void record_meeting(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    BlockTape& tape = catch_up();
    warp_ = &warp;
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = hip_cpu::first_of(lanes), thread = warp.first_thread + lane;
      if (warp.meetings[lane].call == hip_cpu::WarpCall::shuffle) continue;
      tape.add({Deed::meeting}, running, thread, running.threads[thread].site(), 0);
    }
  }

  [[gnu::noinline]] void record_shuffle(unsigned lane) {
    const std::uint64_t& bits = warp_->offered[lane];
    Move* const move =
        catch_up().add({Deed::shuffle, nullptr, sizeof bits}, running, running.number,
                       running.thread->site(), warp_->first_thread + lane);
    if (move != nullptr) move->values.append(pointer_to(address_of(&bits)), sizeof bits);
  }

  const Sources* sources_ = nullptr;  // Null unless a launch is being recorded.
  RecordedLaunch launch_;
  std::map<std::uint64_t, BlockTape> tapes_;  // Of the blocks that have not ended.
  std::vector<Promise> promises_;
  const hip_cpu::Warp* warp_ = nullptr;  // Whose lanes met last.
  std::set<Site> unset_loads_;
  std::size_t findings_seen_ = 0;
};

}  // namespace checker
