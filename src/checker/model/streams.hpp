// Which earlier launches and copies a stream, or the host, is sure to come after.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <vector>

#include <hip/detail/streams.hpp>

#include "shadow.hpp"

namespace checker {

class StreamOrder {
 public:
  using Known = std::vector<Serial>;  // For each stream, its latest work that is surely complete.

  // The default stream and the blocking ones wait for each other.
  void enqueue(const hip_cpu::Stream* stream) {
    current_ = ids_.try_emplace(stream, queues_.size()).first->second;
    if (current_ == queues_.size()) {
      queues_.push_back({(stream->flags & hipStreamNonBlocking) == 0, {}});
    }
    Queue& queue = queues_[current_];
    join(queue.known, host_);
    if (current_ != 0 && queue.blocking) join(queue.known, queues_[0].known);
    for (std::size_t id = 1; current_ == 0 && id < queues_.size(); ++id) {
      if (queues_[id].blocking) join(queue.known, queues_[id].known);
    }
  }

  // Numbers a block or a copy in the stream of the last enqueue.
  Serial next_serial() {
    ++serial_;
    if (stretches_.empty() || stretches_.back().stream != current_) {
      stretches_.push_back({serial_, current_});
    }
    Known& known = queues_[current_].known;
    known.resize(std::max(known.size(), current_ + 1));
    return known[current_] = serial_;
  }

  void record(const hip_cpu::Event* event) { events_[event] = stream(); }
  void stream_waits(const hip_cpu::Event* event) { join(queues_[current_].known, events_[event]); }
  void host_waits(const hip_cpu::Event* event) { host_learns(events_[event]); }
  void host_waits(const hip_cpu::Stream* stream) { host_learns(queues_[ids_.at(stream)].known); }
  void host_waits() {
    for (const Queue& queue : queues_) host_learns(queue.known);
  }

  [[nodiscard]] const Known& stream() const { return queues_[current_].known; }
  [[nodiscard]] const Known& host() const { return host_; }
  [[nodiscard]] std::size_t current() const { return current_; }
  [[nodiscard]] bool host_knows_of(const hip_cpu::Event* event) {
    const Known& known = events_[event];
    for (std::size_t id = 0; id < known.size(); ++id) {
      if (at(host_, id) < known[id]) return false;
    }
    return true;
  }
  [[nodiscard]] bool idle() const { return stretches_.empty(); }
  [[nodiscard]] Serial upcoming() const { return serial_ + 1; }

  [[nodiscard, gnu::noinline]] bool covers(const Known& known, Serial serial) const {
    const auto after =
        std::upper_bound(stretches_.begin(), stretches_.end(), serial,
                         [](Serial s, const Stretch& stretch) { return s < stretch.first; });
    return after == stretches_.begin() || serial <= at(known, std::prev(after)->stream);
  }

  // All work before this number is covered.
  [[nodiscard]] Serial first_unsure(const Known& known) const {
    Serial first = upcoming();
    for (std::size_t id = 0; id < queues_.size(); ++id) {
      if (at(known, id) < at(queues_[id].known, id)) first = std::min(first, at(known, id) + 1);
    }
    return first;
  }

 private:
  struct Queue {
    bool blocking;
    Known known;
  };
  struct Stretch {  // Of consecutive numbers in one stream.
    Serial first;
    std::size_t stream;
  };

  static Serial at(const Known& known, std::size_t id) { return id < known.size() ? known[id] : 0; }

  static void join(Known& known, const Known& more) {
    known.resize(std::max(known.size(), more.size()));
    for (std::size_t id = 0; id < more.size(); ++id) known[id] = std::max(known[id], more[id]);
  }

  void host_learns(const Known& known) {
    join(host_, known);
    if (first_unsure(host_) == upcoming()) stretches_.clear();
  }

  static inline thread_local std::size_t current_ = 0;
  std::map<const hip_cpu::Stream*, std::size_t> ids_{{nullptr, 0}};
  std::vector<Queue> queues_{{true, {}}};
  std::map<const hip_cpu::Event*, Known> events_;
  std::vector<Stretch> stretches_;  // Since the host last knew all work to be complete.
  Known host_;
  Serial serial_ = 0;
};

}  // namespace checker
