// Keeps the state of a block while other blocks run. The same calls of swap(), in the same order,
// put it away and bring it back.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace checker {

class Shelf {
 public:
  void rewind() { next_ = 0; }

  template <typename... State>
  void swap(State&... state) {
    (swap_one(state), ...);
  }

 private:
  template <typename State>
  void swap_one(State& state) {
    if (next_ == items_.size()) items_.push_back(std::make_shared<State>());
    std::swap(state, *static_cast<State*>(items_[next_++].get()));
  }

  std::vector<std::shared_ptr<void>> items_;
  std::size_t next_ = 0;
};

}  // namespace checker
