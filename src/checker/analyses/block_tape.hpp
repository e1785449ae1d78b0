// Sorts one block's events, which arrive thread by thread, into moves.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include "../model/recording.hpp"

namespace checker {

class BlockTape {
 public:
  static constexpr std::size_t most_entries = 1'000'000, most_moves = 20'000;

  // Adds the thread to the move that `like` describes. Null once the tape is full.
  Move* add(const Move& like, const Running& running, unsigned thread, Site site,
            std::int64_t place) {
    block.cut_short |= block.size >= most_entries || block.moves.size() >= most_moves;
    if (block.cut_short && !like.stray) return nullptr;
    const std::vector<Frame>& frames = running.threads[thread].frames;
    std::uint64_t position = mix(phase, site);
    for (const Frame& frame : frames) position = mix(mix(position, frame.site), frame.round);

    latest_.resize(running.thread_count);
    auto& [last_position, visit] = latest_[thread];
    visit = std::exchange(last_position, position) == position ? visit + 1 : 0;
    std::uint64_t key = mix(mix(position, visit), address_of(like.region));
    key = mix(key, like.bytes * 16 + static_cast<unsigned>(like.deed) * 2 + (like.stray ? 1 : 0));

    const auto [found, is_new] = numbers_.try_emplace(key, block.moves.size());
    if (is_new) {
      Move& made = block.moves.emplace_back(like);
      made.path = frames;
      made.path.push_back({site});
      made.phase = phase;
      made.visit = visit;
    }
    Move& move = block.moves[found->second];
    move.threads.push_back(thread);
    move.places.push_back(place);
    move.times.push_back(static_cast<std::int64_t>(running.moment));
    ++block.size;
    return &move;
  }

  RecordedBlock block;
  unsigned phase = 0;
  bool suspect = false;  // It has a finding, or may yet get one.

 private:
  static std::uint64_t mix(std::uint64_t hash, std::uint64_t more) {
    hash = (hash * 0x9E37'79B9'7F4A'7C15 + more) * 0xBF58'476D'1CE4'E5B9;
    return hash ^ hash >> 31;
  }

  std::unordered_map<std::uint64_t, std::size_t> numbers_;
  std::vector<std::pair<std::uint64_t, unsigned>> latest_;  // Each thread's position and visit.
};

}  // namespace checker
