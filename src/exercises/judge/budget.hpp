// What a right answer may cost, so that one which dodges the lesson does not pass.
#pragma once

#include <cstdarg>
#include <cstddef>
#include <cstdio>

#include "support/costs.hpp"
#include "work.hpp"

namespace judge {

inline char current_input[200];

// The first breach is kept until every input has given the right result, which matters more.
inline char first_breach[1000];

// A pass shows these beside the solution's: the last input, and then a count on each line.
inline char last_costs[600];

inline size_t pieces(size_t length, size_t piece) {
  return (length + piece - 1) / piece;
}

class Budget {
 public:
  explicit Budget(const Costs& costs) : costs_(costs), work_(last_work()) {
    if (!costs_are_counted) return;
    std::snprintf(last_costs, sizeof last_costs,
                  "%s\nglobal sectors\t%zu\nbank passes\t%zu\nbarriers\t%zu\n"
                  "shared bytes a block\t%zu\n",
                  current_input, costs.global.cost, costs.shared.cost, costs.barriers,
                  costs.dynamic_bytes + costs.static_bytes);
  }

  [[nodiscard]] const Costs& costs() const { return costs_; }

  void launches(size_t most) const {
    if (costs_.launches <= most) return;
    breach({}, "launch() may start %zu kernel%s, and it starts %zu", most, most == 1 ? "" : "s",
           costs_.launches);
  }

  // For a rule that only one exercise has.
  static void require(bool met, const char* rule) {
    if (!met) breach({}, "%s", rule);
  }

  void thread_for_each(size_t elements) const {
    if (costs_.threads >= elements) return;
    breach({}, "%zu elements need a thread each, and the launch has %zu", elements, costs_.threads);
  }

  void blocks(size_t least, size_t most) const {
    if (costs_.blocks >= least && costs_.blocks <= most) return;
    breach({}, "the number of blocks should be %zu for this input, and it is %zu", least,
           costs_.blocks);
  }

  // Both allow length / piece + 1, which is a common way to round up.
  void block_for_each_piece(size_t length, size_t piece) const {
    blocks(pieces(length, piece), length / piece + 1);
  }
  void block_for_each_patch(size_t rows, size_t cols, size_t side) const {
    blocks(pieces(rows, side) * pieces(cols, side), (rows / side + 1) * (cols / side + 1));
  }

  void threads_in_a_block(size_t threads) const {
    if (costs_.threads == costs_.blocks * threads) return;
    breach({}, "the number of threads in a block should be %zu for this input, and it is %zu",
           threads, costs_.threads / costs_.blocks);
  }

  // For an input that has work for at least 16 threads of each block.
  void threads_share_the_work() const {
    if (8 * work_.steps_of_busiest_thread <= work_.steps) return;
    breach({}, "one thread does %zu%% of its block's work, and may do an eighth: share it out",
           100 * work_.steps_of_busiest_thread / work_.steps);
  }

  void wide_shared_loads() const { wide(work_.narrowest_shared_load); }
  void wide_global_loads() const { wide(work_.narrowest_global_load); }
  void wide_global_stores() const { wide(work_.narrowest_global_store); }

  void copied_asynchronously(size_t bytes) const {
    if (work_.asynchronous_bytes >= bytes) return;
    breach({}, "%zu bytes of global memory must move by asynchronous copies, and %zu do", bytes,
           work_.asynchronous_bytes);
  }

  void batches_left_by_a_wait(size_t least) const {
    if (work_.most_batches_left >= least) return;
    breach({}, "the batches that a wait leaves on their way should be %zu, and are %zu", least,
           work_.most_batches_left);
  }

  void through_shared(size_t bytes) const {
    const size_t stored = costs_.shared.bytes_stored;
    const size_t loaded = costs_.shared.bytes_loaded;
    if (stored >= bytes && loaded >= bytes) return;
    breach({}, "%zu bytes must go through shared memory, but %zu go in and %zu come out", bytes,
           stored, loaded);
  }

  // Shared memory does no work if each thread only reads back what it stored itself.
  void between_threads(size_t loads) const {
    if (costs_.shared.from_others >= loads) return;
    breach({},
           "shared memory must pass values between threads: %zu or more loads should read what "
           "another thread stored, and %zu do",
           loads, costs_.shared.from_others);
  }

  void dynamic_bytes(size_t least, size_t most) const {
    const size_t given = costs_.dynamic_bytes;
    if (costs_.static_bytes > 0) {
      breach(costs_.shared.costliest, "no static shared memory is allowed, and %zu bytes are used",
             costs_.static_bytes);
    }
    if (given < least) {
      breach({}, "the task calls for at least %zu bytes of shared memory, and the launch gives %zu",
             least, given);
    }
    if (given > most) {
      breach({}, "%zu bytes of shared memory are allowed, and the launch gives %zu", most, given);
    }
  }

  void bytes_loaded(size_t most) const {
    if (costs_.global.bytes_loaded <= most) return;
    breach(costs_.global.most_loaded,
           "%zu bytes may be loaded from global memory, and %zu are: load each value once", most,
           costs_.global.bytes_loaded);
  }

  void bytes_stored(size_t most) const {
    if (costs_.global.bytes_stored <= most) return;
    breach(costs_.global.most_stored,
           "%zu bytes may be stored to global memory, and %zu are: store each result once", most,
           costs_.global.bytes_stored);
  }

  void shared_bytes_loaded(size_t most, const char* advice) const {
    if (costs_.shared.bytes_loaded <= most) return;
    breach(costs_.shared.most_loaded, "%zu bytes may be loaded from shared memory, and %zu are: %s",
           most, costs_.shared.bytes_loaded, advice);
  }

  void sectors(size_t most, const char* advice =
                                "neighbouring threads should touch neighbouring "
                                "elements, once") const {
    if (costs_.global.cost <= most) return;
    breach(costs_.global.costliest,
           "%zu sectors of global memory are allowed, and %zu are moved: %s", most,
           costs_.global.cost, advice);
  }

  void sectors_on_one_side(size_t most) const {
    const size_t stores = costs_.global.cost_of_stores;
    const size_t loads = costs_.global.cost - stores;
    if (loads <= most || stores <= most) return;
    breach({},
           "the loads or the stores must fit in %zu sectors of global memory, and they take %zu "
           "and %zu: a sector is 8 floats, so make the block a multiple of 8 wide",
           most, loads, stores);
  }

  void passes(size_t most, const char* advice) const {
    if (costs_.shared.cost <= most) return;
    breach(costs_.shared.costliest, "%zu bank passes are allowed, and %zu are made: %s", most,
           costs_.shared.cost, advice);
  }

  void no_conflicts(size_t times_the_best = 1) const {
    const size_t most = times_the_best * costs_.shared.best;
    if (costs_.shared.cost <= most) return;
    breach(costs_.shared.most_wasteful,
           "%zu bank passes are allowed, and %zu are made: a warp's lanes meet in one bank", most,
           costs_.shared.cost);
  }

  void barriers_in_a_block(size_t most, const char* advice) const {
    if (costs_.barriers <= most * costs_.blocks) return;
    breach({}, "a block may wait at %zu barriers, and it waits at %zu: %s", most,
           pieces(costs_.barriers, costs_.blocks), advice);
  }

  void global_atomics(size_t most) const { atomics(costs_.global, "global", most); }

  void no_atomics() const {
    global_atomics(0);
    atomics(costs_.shared, "shared", 0);
  }

 private:
  static void wide(const LineCost& narrowest) {
    if (narrowest.line == 0 || narrowest.bytes >= 16) return;
    breach(narrowest, "each lane should move 16 bytes at once, and here it moves %zu",
           narrowest.bytes);
  }

  static void atomics(const Traffic& traffic, const char* memory, size_t most) {
    if (traffic.atomics <= most) return;
    breach(traffic.most_atomic, "%zu atomics on %s memory are allowed, and %zu are made", most,
           memory, traffic.atomics);
  }

  [[gnu::format(printf, 2, 3)]] static void breach(const LineCost& at, const char* format, ...) {
    if (!costs_are_counted || first_breach[0] != '\0') return;
    picture_this_input();
    char what[300];
    va_list values;
    va_start(values, format);
    std::vsnprintf(what, sizeof what, format, values);
    va_end(values);
    char where[400] = "";
    if (at.line > 0) {
      std::snprintf(where, sizeof where, "%s:%d: this %s costs the most\n", at.file, at.line,
                    at.store ? "store" : "load");
    }
    std::snprintf(first_breach, sizeof first_breach, "input     %s\nbudget    %s\n%s",
                  current_input, what, where);
  }

  Costs costs_;
  Work work_;
};

}  // namespace judge
