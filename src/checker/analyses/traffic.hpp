// Regroups accesses, which arrive thread by thread, into what each warp asks for at once, and
// counts what those requests cost.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

#include <kernelcheck/work.hpp>

#include "analysis.hpp"
#include "warp_cost.hpp"

namespace checker {

struct Sample {
  Cost cost{};
  std::size_t width = 0;
  Request request{};

  [[nodiscard]] bool cheaper_than(Cost other) const {
    return std::tie(cost.actual, cost.best) < std::tie(other.actual, other.best);
  }
};

struct Counts {
  std::size_t requests = 0, cost = 0, best = 0, bytes = 0, atomics = 0, from_others = 0;
  Sample worst;

  void add(const Counts& more) {
    requests += more.requests;
    cost += more.cost;
    best += more.best;
    bytes += more.bytes;
    atomics += more.atomics;
    from_others += more.from_others;
    if (worst.cheaper_than(more.worst.cost)) worst = more.worst;
  }
};

struct CountedLine {
  Line line;
  bool is_store, global;

  bool operator<(const CountedLine& other) const {
    return std::tie(line, is_store, global) < std::tie(other.line, other.is_store, other.global);
  }
};

using CountsByLine = std::map<CountedLine, Counts>;

class Traffic : public Analysis {
 public:
  using Analysis::Analysis;

  void launch_begins() {
    lanes_ = context.model.lanes;
    last_pause_ = running.moment;
  }

  // The n-th time that each lane reaches a site makes one request.
  [[gnu::always_inline]] void access(const Access& access) {
    if (RARELY(access.region->kind == Region::Kind::constant)) {
      ++work_.constant_loads;
      return;
    }
    const std::size_t width = access.is_range ? Access(access).piece_bytes() : access.bytes;
    Instruction& instruction = instruction_of(access, width);
    visit(instruction, access.address);
    for (std::size_t offset = width; access.is_range && offset < access.bytes; offset += width)
      visit(instruction, access.address + offset);
    instruction.counts.bytes += access.bytes;
    instruction.counts.atomics += access.action == Action::update ? 1 : 0;
  }

  void warp_pauses() {
    for (Instruction* instruction : in_this_warp_) close_requests(*instruction);
    in_this_warp_.clear();
  }
  void launch_ends() { warp_pauses(); }

  void thread_pauses(bool /*at_barrier*/) {
    steps_[running.number] += running.moment - std::exchange(last_pause_, running.moment);
  }

  void copy_begins(std::size_t bytes) { work_.asynchronous_bytes += bytes; }
  void copies_awaited(std::size_t groups_left) {
    work_.most_groups_left = std::max(work_.most_groups_left, groups_left);
  }

  // Since the last call.
  [[gnu::cold]] kernelcheck::Work take_work() {
    for (std::size_t& steps : steps_) {
      work_.steps += steps;
      work_.steps_of_busiest_thread = std::max(work_.steps_of_busiest_thread, steps);
      steps = 0;
    }
    return std::exchange(work_, {});
  }

  // Since the last call. It takes the counts out of `from_others`, which has one for each site.
  [[gnu::cold]] CountsByLine take_recent(std::vector<std::size_t>& from_others) {
    CountsByLine recent;
    for (const auto& instruction : instructions_) {
      if (!instruction || instruction->counts.requests == 0) continue;
      const CountedLine line{sites.line(instruction->site), instruction->is_store,
                             instruction->global};
      if (!line.is_store && !line.global && instruction->site < from_others.size()) {
        instruction->counts.from_others = std::exchange(from_others[instruction->site], 0);
      }
      recent[line].add(instruction->counts);
      all_[line].add(std::exchange(instruction->counts, {}));
    }
    return recent;
  }

  const CountsByLine& all() {
    std::vector<std::size_t> none;
    take_recent(none);
    return chosen_ ? *chosen_ : all_;
  }

  void report_only(const CountsByLine& counts) { chosen_ = counts; }

 private:
  static constexpr std::size_t most_visits = 256;

  struct Instruction {
    Site site;
    bool is_store, global;
    std::size_t width;
    std::size_t requests = 0;
    std::vector<Address> addresses = {};  // Of each lane in each open request.
    std::array<std::uint16_t, hip_cpu::most_lanes> visits = {};
    Counts counts = {};
  };

  [[gnu::always_inline]] void visit(Instruction& instruction, Address address) {
    const unsigned lane = running.number & (lanes_ - 1);
    if (RARELY(instruction.visits[lane] == instruction.requests)) open_request(instruction, lane);
    instruction.addresses[instruction.visits[lane]++ * std::size_t{lanes_} + lane] = address;
  }

  [[gnu::always_inline]] Instruction& instruction_of(const Access& access, std::size_t width) {
    const bool is_store = access.action != Action::load;
    const bool global = !access.region->shared();
    const std::size_t index =
        std::size_t{access.site} * 8 + (is_store ? 4 : 0) + (global ? 2 : 0) + (width == 1 ? 1 : 0);
    if (RARELY(index >= instructions_.size() || !instructions_[index])) {
      add(index, access.site, is_store, global, width);
    }
    return *instructions_[index];
  }

  [[gnu::noinline]] void add(std::size_t index, Site site, bool is_store, bool global,
                             std::size_t width) {
    if (index >= instructions_.size()) instructions_.resize(index + 1);
    instructions_[index] =
        std::make_unique<Instruction>(Instruction{site, is_store, global, width});
  }

  [[gnu::noinline]] void open_request(Instruction& instruction, unsigned lane) {
    // Letting the other lanes catch up bounds the memory, and gives a thread that spins company.
    if (instruction.requests == most_visits) context.yield();
    if (instruction.visits[lane] < instruction.requests) return;
    if (instruction.requests++ == 0) in_this_warp_.push_back(&instruction);
    instruction.addresses.resize(instruction.requests * context.model.lanes);
  }

  // Then they take as many passes as before.
  bool moved_together(const Address* before, const Address* after) const {
    const Address step = after[0] - before[0];
    Address differences = step % bank_bytes | (before[0] == 0 || after[0] == 0 ? 1 : 0);
    for (unsigned lane = 0; lane < context.model.lanes; ++lane)
      differences |= after[lane] - before[lane] - step;
    return differences == 0;
  }

  void close_requests(Instruction& instruction) const {
    const hip_cpu::Model& model = context.model;
    Counts& counts = instruction.counts;
    Cost cost{};
    for (std::size_t i = 0; i < instruction.requests; ++i) {
      const Address* const lanes = &instruction.addresses[i * model.lanes];
      if (instruction.global) {
        cost = global_lines(model, lanes, instruction.width);
      } else if (i == 0 || !moved_together(lanes - model.lanes, lanes)) {
        cost = shared_passes(model, lanes, instruction.width, instruction.is_store);
      }
      counts.cost += cost.actual;
      counts.best += cost.best;
      if (!counts.worst.cheaper_than(cost)) continue;
      counts.worst = {cost, instruction.width, {}};
      std::copy_n(lanes, model.lanes, counts.worst.request.begin());
    }
    counts.requests += std::exchange(instruction.requests, 0);
    instruction.addresses.clear();
    instruction.visits = {};
  }

  std::vector<std::unique_ptr<Instruction>> instructions_;
  std::vector<Instruction*> in_this_warp_;
  CountsByLine all_;
  std::optional<CountsByLine> chosen_;
  unsigned lanes_ = 0;
  kernelcheck::Work work_;
  std::array<std::size_t, hip_cpu::most_threads> steps_{};  // By the thread's number.
  Moment last_pause_ = 0;
};

}  // namespace checker
