// All that the replay's page is given: as many of a scene's blocks as fit, the most telling first.
#pragma once

#include <algorithm>
#include <fstream>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "replay_moves.hpp"

namespace checker::replay {

class Data {
 public:
  Data(const Scene& scene, const Outcome& outcome, const Sites& sites)
      : scene_(scene), outcome_(outcome), sites_(sites) {}

  Json json() {
    const hip_cpu::Model& model = outcome_.model;
    Json data = {{"title", scene_.title},
                 {"arch", model.name},
                 {"lanes", model.lanes},
                 {"banks", model.banks},
                 {"lineBytes", model.line_bytes},
                 {"lineNoun", line_noun(model)},
                 {"launchCount", scene_.launch_count}};
    data["findings"] = findings();
    data["wrong"] = wrong_outputs();
    spend(data);
    data["launches"] = launches();
    data["sites"] = lines_;
    data["sources"] = sources();
    return data;
  }

 private:
  // With the page's own code, these keep it under 3 MB.
  static constexpr std::size_t most_bytes = 2'500'000, most_source_bytes = 200'000;
  static constexpr std::size_t most_of_a_block = 1'800'000;

  enum class Rank { finding, wrong_output, first, last, other };

  std::size_t spend(const Json& json) {
    const std::size_t bytes = text_of(json, -1).size();
    spent_ += bytes;
    return bytes;
  }

  static const char* drawing_of(Kind kind) {
    switch (kind) {  // clang-format off
      case Kind::shared_race: case Kind::global_race: return "race";
      case Kind::shared_bounds: case Kind::global_bounds: return "overrun";
      case Kind::shared_unset: case Kind::global_unset: return "unset";
      case Kind::copy_not_awaited: return "copy";
      case Kind::barrier: return "barrier";
      default: return "thread";
    }  // clang-format on
  }

  // A finding may be made after its block has ended. Its moment tells the block then.
  [[nodiscard]] Witness traced(Witness witness, const Finding& finding) const {
    for (const RecordedLaunch& launch : scene_.launches) {
      if (launch.number != witness.launch || finding.moment == 0) continue;
      for (const RecordedBlock& block : launch.blocks) {
        for (const Move& move : block.moves) {
          if (move.deed == Deed::shuffle || move.deed == Deed::meeting) continue;
          const auto moment = static_cast<std::int64_t>(finding.moment);
          const auto at = std::lower_bound(move.times.begin(), move.times.end(), moment);
          if (at == move.times.end() || *at != moment) continue;
          const auto thread = move.threads[std::size_t(at - move.times.begin())];
          return {launch.number, block.number, unsigned(thread), finding.moment};
        }
      }
    }
    return witness;
  }

  Json findings() {
    Json all = Json::array();
    for (const Finding& finding : outcome_.findings.all) {
      Json one = json::of(finding);
      one["drawing"] = drawing_of(finding.kind);
      one["witness"] = nullptr;
      one["lines"] = Json::array({json_of(finding.line)});
      for (const Detail& detail : finding.details) {
        if (!detail.line.file.empty()) one["lines"].push_back(json_of(detail.line));
      }
      if (const auto seen = scene_.witnesses.find(all.size()); seen != scene_.witnesses.end()) {
        const auto [launch, block, thread, moment] = traced(seen->second, finding);
        one["witness"] = {
            {"launch", launch}, {"block", block}, {"thread", thread}, {"time", moment}};
        suspects_.insert({launch, block});
      }
      all.push_back(one);
    }
    return all;
  }

  [[nodiscard]] Json wrong_outputs() const {
    Json all = Json::array();
    for (const auto& [region, said] : scene_.descriptions) {
      if (said.wrong.empty()) continue;
      all.push_back({{"memory", json_of(*region, {region->name, said.type, region->span.bytes})},
                     {"places", runs_of(said.wrong)},
                     {"expected", hex_of(said.expected)},
                     {"got", hex_of(said.got)}});
    }
    return all;
  }

  [[nodiscard]] bool stores_first_wrong_output(const Move& move) const {
    const auto said = scene_.descriptions.find(move.region);
    return move.deed != Deed::load && said != scene_.descriptions.end() &&
           !said->second.wrong.empty() &&
           std::count(move.places.begin(), move.places.end(), said->second.wrong.front()) > 0;
  }

  [[nodiscard]] Rank rank_of(const RecordedLaunch& launch, const RecordedBlock& block) const {
    if (suspects_.count({launch.number, block.number}) > 0) return Rank::finding;
    for (const Move& move : block.moves) {
      if (stores_first_wrong_output(move)) return Rank::wrong_output;
    }
    if (&block == &launch.blocks.front()) return Rank::first;
    return &block == &launch.blocks.back() ? Rank::last : Rank::other;
  }

  Json launches() {
    std::multimap<Rank, std::pair<const RecordedLaunch*, const RecordedBlock*>> choices;
    for (const RecordedLaunch& launch : scene_.launches) {
      for (const RecordedBlock& block : launch.blocks)
        choices.insert({rank_of(launch, block), {&launch, &block}});
    }
    std::map<std::uint64_t, Json> chosen;
    std::size_t largest = 0;
    for (const auto& [rank, choice] : choices) {
      const auto [launch, block] = choice;
      if (spent_ + (rank == Rank::finding ? 0 : largest) >= most_bytes) break;
      Json& own = chosen[launch->number];
      if (own.is_null()) spend(own = json_of(*launch));
      const std::size_t before = spent_;
      own["blocks"].push_back(json_of(*block));
      largest = std::max(largest, spent_ - before);
    }
    Json all = Json::array();
    for (auto& [number, launch] : chosen) all.push_back(std::move(launch));
    return all;
  }

  static Json json_of(const Region& region, const RecordedMemory& memory) {
    const char* const space = region.kind == Region::Kind::dynamic_shared ? "dynamic"
                              : region.shared()                           ? "static"
                              : region.kind == Region::Kind::constant     ? "constant"
                                                                          : "global";
    return {{"address", region.span.start},
            {"name", memory.name},
            {"type", memory.type},
            {"space", space},
            {"bytes", memory.bytes},
            {"origin", memory.origin},
            {"before", hex_of(memory.before)}};
  }

  static Json json_of(const RecordedLaunch& launch) {
    Json memories = Json::array();
    std::size_t room = 200'000;
    for (const auto& [region, memory] : launch.memories) {
      const bool fits = memory.before.size() <= room / 2;
      room -= fits ? 2 * memory.before.size() : 0;
      memories.push_back(json_of(*region, memory));
      if (!fits) memories.back()["before"] = "";
    }
    const auto sides = [](dim3 d) { return Json{d.x, d.y, d.z}; };
    return {{"number", launch.number},      {"kernel", launch.kernel}, {"grid", sides(launch.grid)},
            {"block", sides(launch.block)}, {"memories", memories},    {"blocks", Json::array()}};
  }

  Json json_of(const RecordedBlock& block) {
    const std::size_t end = std::min(spent_ + most_of_a_block, most_bytes);
    Json moves = Json::array();
    for (const Move* const move : in_lockstep(block, sites_)) {
      if (spent_ >= end && !move->stray && !moves.empty()) continue;
      moves.push_back(replay::json_of(*move, outcome_.model, sites_));
      spend(moves.back());
      const Site site = move->path.back().site;
      Json& line = lines_[std::to_string(site)];
      if (line.is_null()) spend(line = json_of(sites_.line(site)));
    }
    const bool cut_short = block.cut_short || moves.size() < block.moves.size();
    return {{"number", block.number}, {"cutShort", cut_short}, {"moves", std::move(moves)}};
  }

  Json json_of(const Line& line) {
    used_[line.file].insert(line.number);
    return {{"file", line.file}, {"line", line.number}};
  }

  // Of each file, the lines near those that are used.
  [[nodiscard]] Json sources() const {
    constexpr int margin = 24;
    Json all = Json::array();
    std::size_t bytes = 0;
    for (const auto& [name, used] : used_) {
      std::ifstream file(name.rfind('/', 0) == 0 ? name : sites_.directory + "/" + name);
      Json lines = Json::array();
      std::string text;
      for (int number = 1; std::getline(file, text) && bytes < most_source_bytes; ++number) {
        const auto near = used.lower_bound(number - margin);
        if (near == used.end() || *near > number + margin) continue;
        if (number == 1 && text.rfind("\xEF\xBB\xBF", 0) == 0) text.erase(0, 3);
        lines.push_back({number, text.substr(0, std::min<std::size_t>(text.find('\r'), 400))});
        bytes += text_of(lines.back(), -1).size();
      }
      all.push_back({{"file", name}, {"lines", lines}});
    }
    return all;
  }

  const Scene& scene_;
  const Outcome& outcome_;
  const Sites& sites_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> suspects_;  // A launch and a block.
  std::map<std::string, Json> lines_;                           // By their sites.
  std::map<std::string, std::set<int>> used_;
  std::size_t spent_ = 0;
};

}  // namespace checker::replay
