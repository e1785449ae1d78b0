// Where threads hand data over, one order of the threads can hide a race that another shows. At a
// launch's first atomic or volatile access, a clone keeps the state. If the launch then finds
// nothing, clones of that one run the rest in other orders, which are the same in every run.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <set>
#include <vector>

#include "../model/access.hpp"
#include "clone.hpp"

namespace checker {

class Orders {
 public:
  enum class Order {
    usual,      // Each thread and each block runs until it has to wait.
    backwards,  // So too, but the last goes first.
    in_turns,   // Each stops before every atomic or volatile access.
    backwards_in_turns,
    random
  };

  void launch_begins(bool tries_others);
  void before_signal(const Access& signal);
  void launch_ends();

  // Which of so many blocks that could go on does, in the order in which they began to wait.
  std::size_t choose(const std::vector<std::uint64_t>& blocks);
  // So many blocks begin before any that has paused goes on.
  [[nodiscard]] std::size_t company() const {
    return order == Order::usual ? 1 : order == Order::backwards ? 32 : 8;
  }

  Order order = Order::usual;

 private:
  void keep_state();
  void try_orders(Moment steps);

  bool keeps_state_ = false;
  std::optional<Clone> keeper_;
  int to_keeper_ = -1;
  Moment began_ = 0;
  std::size_t findings_before_ = 0;
  std::map<const void*, std::uint64_t> launches_;  // Of each kernel.
  std::set<const void*> faulty_;
  std::set<std::uint64_t> held_back_;
  std::uint64_t last_chosen_ = 0;
  std::mt19937 random_;
};

}  // namespace checker
