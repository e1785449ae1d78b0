#include "orders.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "run.hpp"

namespace checker {

void Orders::launch_begins(bool tries_others) {
  const Running& running = run().running;
  keeps_state_ = tries_others && running.hands_off && running.blocks() * running.thread_count > 1 &&
                 faulty_.count(running.launch->kernel) == 0;
  findings_before_ = run().context.findings.all.size();
}

void Orders::before_signal(const Access& signal) {
  Running& running = run().running;
  if (std::exchange(keeps_state_, false) && !running.failed_thread) keep_state();
  if (order == Order::usual && running.wait == Wait::none) return;
  const bool wants_pause = order == Order::in_turns || order == Order::backwards_in_turns ||
                           (order == Order::backwards && held_back_.insert(running.block).second) ||
                           (order == Order::random && random_() % 4 != 0);
  const bool pauses = wants_pause && !the<Waiting>().polls_in_vain(signal.address);
  if (pauses && !signal.region->shared()) running.wait = std::max(running.wait, Wait::turn);
  const std::size_t turns = order == Order::random && pauses      ? 1 + random_() % 3
                            : pauses || running.wait > Wait::turn ? 1
                                                                  : 0;
  for (std::size_t turn = 0; turn < turns; ++turn) run().context.yield();
}

// It returns in the process that called it, and in each clone that has an order to try.
void Orders::keep_state() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) end_for_want_of_memory();
  began_ = run().running.moment;
  ++launches_[run().running.launch->kernel];
  to_keeper_ = ends[1];
  if (!keeper_.emplace().is_running_this()) return void(close(ends[0]));
  Moment steps = 0;
  if (read(ends[0], &steps, sizeof steps) != sizeof steps) Clone::end();
  try_orders(steps);
}

// Two orders are always tried. In a kernel's first few launches, more follow while they are cheap.
void Orders::try_orders(Moment steps) {
  constexpr Moment steps_for_more = 400'000, steps_of_a_clone = 25'000;
  const Moment count =
      launches_[run().running.launch->kernel] > 4 ? 0 : steps_for_more / (steps + steps_of_a_clone);
  for (Moment number = 0; number < 2 + count; ++number) {
    Clone clone;
    if (clone.is_running_this()) {
      order = static_cast<Order>(std::min<Moment>(1 + number, Moment(Order::random)));
      random_.seed(number);
      if (number % 2 == 0) run().block.turn_round();
      run().allowance.ends_at =
          began_ + 8 * steps + 1'000'000;  // Waits take longer in some orders.
      return;
    }
    const std::vector<Finding> found = clone.wait_for_findings();
    for (const Finding& finding : found) run().context.findings.add(finding);
    if (!found.empty()) break;
  }
  Clone::end();
}

void Orders::launch_ends() {
  Findings& findings = run().context.findings;
  keeps_state_ = false;
  if (!keeper_) return;
  const Moment steps = run().running.moment - began_;
  if (findings.all.size() == findings_before_ &&
      write(to_keeper_, &steps, sizeof steps) == sizeof steps) {
    for (Finding& finding : keeper_->wait_for_findings()) {
      finding.moment = 0;
      finding.details.emplace_back(
          "this shows when the threads run in another order, as they may on a GPU");
      findings.add(finding);
    }
  }
  if (findings.all.size() != findings_before_) faulty_.insert(run().running.launch->kernel);
  keeper_.reset();
  close(to_keeper_);
}

std::size_t Orders::choose(const std::vector<std::uint64_t>& blocks) {
  if (order == Order::random) return random_() % blocks.size();
  if (order != Order::backwards && order != Order::backwards_in_turns) return 0;
  // The subtraction wraps round, from the first block to the last.
  const auto is_nearer = [this](std::uint64_t a, std::uint64_t b) {
    return last_chosen_ - 1 - a < last_chosen_ - 1 - b;
  };
  const auto chosen = std::min_element(blocks.begin(), blocks.end(), is_nearer);
  if (order == Order::backwards_in_turns) last_chosen_ = *chosen;
  return chosen - blocks.begin();
}

// A wrong value may come from a race whose other half is still to happen. So in a clone, the
// other threads finish their turns without the one that has failed.
void look_for_cause() {
  Running& running = run().running;
  const bool thread_ran = running.thread != nullptr && running.thread->paused != running.moment;
  if (!thread_ran || running.thread_count == 1) return;
  if (running.failed_thread) run().block.drop_thread();
  Clone clone;
  if (clone.is_running_this()) {
    running.failed_thread = running.number;
    run().allowance.ends_at = running.moment + 10'000'000;
    run().block.drop_thread();
  }
  for (const Finding& finding : clone.wait_for_findings()) {
    if (finding.kind != Kind::shared_race && finding.kind != Kind::global_race) continue;
    run().causes.push_back(finding);
  }
}

}  // namespace checker
