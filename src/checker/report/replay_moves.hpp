// A recorded block's moves, as the replay's page reads them. page/recording.d.ts has the format.
#pragma once

#include <algorithm>
#include <string>
#include <tuple>
#include <vector>

#include "../model/recording.hpp"
#include "json.hpp"

namespace checker::replay {

// Each number as its distance from the one before, and "1*31" for 31 distances of 1.
inline std::string runs_of(const Column& column) {
  std::string text;
  const std::int64_t* const end = column.data() + column.size();
  std::int64_t last = 0;
  for (const std::int64_t* at = column.data(); at != end;) {
    const std::int64_t distance = *at - last;
    std::size_t count = 0;
    for (; at != end && *at - last == distance; last = *at++) ++count;
    text += (text.empty() ? "" : ",") + std::to_string(distance);
    if (count > 1) text += "*" + std::to_string(count);
  }
  return text;
}

inline std::string hex_of(const std::string& bytes) {
  std::string text;
  for (const char byte : bytes) {
    text += "0123456789abcdef"[byte >> 4 & 15];
    text += "0123456789abcdef"[byte & 15];
  }
  return text;
}

// The order in which the moves would come if all threads kept in step.
inline std::vector<const Move*> in_lockstep(const RecordedBlock& block, const Sites& sites) {
  using Key = std::tuple<unsigned, std::vector<std::uint64_t>, unsigned, Deed, const Move*>;
  std::vector<Key> keys;
  for (const Move& move : block.moves) {
    std::vector<std::uint64_t> position;
    for (const Frame& frame : move.path)
      position.insert(position.end(), {sites.place(frame.site).order, frame.round});
    keys.emplace_back(move.phase, position, move.visit, move.deed, &move);
  }
  std::sort(keys.begin(), keys.end());
  std::vector<const Move*> moves;
  moves.reserve(keys.size());
  for (const Key& key : keys) moves.push_back(std::get<const Move*>(key));
  return moves;
}

// For each entry, the group of its warp's lanes with which shared memory serves it.
inline Column groups_of(const Move& move, const hip_cpu::Model& model) {
  if (move.region == nullptr || !move.region->shared() || move.stray) return {};
  if (std::max(move.bytes, bank_bytes) * model.lanes <= model.banks * bank_bytes) return {};
  std::vector<Address> addresses(hip_cpu::most_threads);
  for (std::size_t i = 0; i < move.threads.size(); ++i)
    addresses[std::size_t(move.threads[i])] = move.region->span.start + Address(move.places[i]);
  Column groups;
  for (const std::int64_t thread : move.threads) {
    const unsigned lane = unsigned(thread) % model.lanes;
    const Address* const warp = &addresses[std::size_t(thread) - lane];
    groups.push_back(LaneGroups(model, warp, move.bytes, move.deed != Deed::load).of(lane));
  }
  return groups;
}

inline Json json_of(const Move& move, const hip_cpu::Model& model, const Sites& sites) {
  constexpr const char* deeds[] = {"load", "store", "update", "shuffle", "meeting", "barrier"};
  constexpr const char* types[] = {"untyped", "integer", "real", "pointer"};
  Json rounds = Json::array();
  for (const Frame& frame : move.path) {
    if (frame.is_loop() && sites.place(frame.site).foreign == 0) rounds.push_back(frame.round);
  }
  return {{"deed", deeds[static_cast<int>(move.deed)]},
          {"site", move.path.back().site},
          {"phase", move.phase},
          {"rounds", rounds},
          {"memory", move.region != nullptr ? Json(move.region->span.start) : Json()},
          {"bytes", move.bytes},
          {"type", types[static_cast<int>(move.type)]},
          {"stray", move.stray},
          {"threads", runs_of(move.threads)},
          {"places", runs_of(move.places)},
          {"times", runs_of(move.times)},
          {"groups", runs_of(groups_of(move, model))},
          {"unset", runs_of(move.unset)},
          {"values", hex_of(move.values)}};
}

}  // namespace checker::replay
