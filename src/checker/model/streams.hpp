// Which earlier launches and copies a stream, or the host, is sure to come after.
#pragma once

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include <hip/detail/streams.hpp>

#include "shadow.hpp"

namespace checker {

// Work is kept in chains, in which each piece comes after the one before. A chain is forgotten once
// the host knows it to be complete, so the cost follows the work in flight, and not the streams.
class StreamOrder {
 public:
  // For each chain, which is named by its first number, the latest that is surely complete. What
  // the host knows goes without saying.
  using Known = std::map<Serial, Serial>;

  // The legacy default stream and the blocking ones wait for each other.
  void enqueue(const hip_cpu::Stream* stream) {
    current_ = hip_cpu::meant_by(stream);
    Known& known = queues_[current_];
    if (current_ == nullptr) join(known, std::exchange(blocking_, {}));
    if (is_blocking()) join(known, queues_[nullptr]);
    drop_complete(known);
  }

  // Numbers a block or a copy in the stream of the last enqueue.
  Serial next_serial() {
    Known& known = queues_[current_];
    const auto whole = std::find_if(known.begin(), known.end(), [&](const auto& one) {
      const auto found = chains_.find(one.first);
      return found != chains_.end() && found->second.last == one.second;
    });
    const Serial chain = whole != known.end() ? whole->first : upcoming();
    chains_.try_emplace(chain, Chain{serial_}).first->second.last = known[chain] = upcoming();
    if (is_blocking()) join(blocking_, known);
    if (idle() || stretches_.back().chain != chain || stretches_.back().last != serial_) {
      stretches_.push_back({upcoming(), 0, chain});
    }
    return stretches_.back().last = ++serial_;
  }

  void record(const hip_cpu::Event* event) { events_[event] = stream(); }
  void stream_waits(const hip_cpu::Event* event) {
    join(queues_[current_], events_[event]);
    if (is_blocking()) join(blocking_, events_[event]);
  }
  void forget(const hip_cpu::Stream* stream) { queues_.erase(stream); }
  void forget(const hip_cpu::Event* event) { events_.erase(event); }

  void host_waits(const Known& known) {
    for (const auto& [chain, serial] : known) {
      if (!is_news(chain, serial)) continue;
      Chain& own = chains_.at(chain);
      own.complete = serial;
      if (serial == own.last) chains_.erase(chain);
    }
    while (!idle() && chains_.count(stretches_.back().chain) == 0) stretches_.pop_back();
    drop_complete(blocking_);
    if (idle()) asked_.clear();
  }
  void host_waits() {
    chains_.clear();
    host_waits({});
  }

  // Work may take any time, so the first answer is no. Only a host that asks again at one place,
  // about the same work, is polling.
  bool host_finds_ready(const Known& known, Site site) {
    const Serial latest = latest_news(known);
    if (latest != 0 && asked_.insert({site, latest}).second) return false;
    host_waits(known);
    return true;
  }

  [[nodiscard]] const Known& host() const { return nothing_; }
  [[nodiscard]] const Known& stream() const { return in(queues_, current_); }
  [[nodiscard]] const Known& before(const hip_cpu::Event* event) const {
    return in(events_, event);
  }
  [[nodiscard]] bool host_knows(const Known& known) const { return latest_news(known) == 0; }
  [[nodiscard]] bool idle() const { return stretches_.empty(); }
  [[nodiscard]] Serial upcoming() const { return serial_ + 1; }

  [[nodiscard, gnu::noinline]] bool covers(const Known& known, Serial serial) const {
    const auto after =
        std::upper_bound(stretches_.begin(), stretches_.end(), serial,
                         [](Serial s, const Stretch& stretch) { return s < stretch.first; });
    if (after == stretches_.begin() || serial > std::prev(after)->last) return true;
    const Serial chain = std::prev(after)->chain;
    return serial <= at(known, chain) || !is_news(chain, serial);
  }

  // All work before this number is covered.
  [[nodiscard]] Serial first_unsure(const Known& known) const {
    Serial first = upcoming();
    for (const auto& [chain, own] : chains_) {
      if (chain >= first) break;
      const Serial sure = std::max(own.complete, at(known, chain));
      if (sure < own.last) first = std::min(first, sure + 1);
    }
    return first;
  }

 private:
  struct Chain {
    Serial complete;  // As far as the host knows.
    Serial last = 0;
  };
  struct Stretch {  // Of consecutive numbers in one chain.
    Serial first, last, chain;
  };

  static bool is_blocking() {
    return current_ != nullptr && (current_->flags & hipStreamNonBlocking) == 0;
  }

  static Serial at(const Known& known, Serial chain) {
    const auto found = known.find(chain);
    return found != known.end() ? found->second : 0;
  }

  template <typename Handle>
  const Known& in(const std::map<Handle, Known>& all, Handle handle) const {
    const auto found = all.find(handle);
    return found != all.end() ? found->second : nothing_;
  }

  // To the host.
  [[nodiscard]] bool is_news(Serial chain, Serial serial) const {
    const auto found = chains_.find(chain);
    return found != chains_.end() && serial > found->second.complete;
  }
  [[nodiscard]] Serial latest_news(const Known& known) const {
    Serial latest = 0;
    for (const auto& [chain, serial] : known) {
      if (is_news(chain, serial)) latest = std::max(latest, serial);
    }
    return latest;
  }

  void join(Known& known, const Known& more) const {
    for (const auto& [chain, serial] : more) {
      if (is_news(chain, serial)) known[chain] = std::max(at(known, chain), serial);
    }
  }
  void drop_complete(Known& known) const { join(known, std::exchange(known, {})); }

  static inline thread_local const hip_cpu::Stream* current_ = nullptr;
  std::map<const hip_cpu::Stream*, Known> queues_;
  std::map<const hip_cpu::Event*, Known> events_;
  Known blocking_;  // What the default stream's next work has yet to wait for.
  Known nothing_;
  std::map<Serial, Chain> chains_;
  std::vector<Stretch> stretches_;
  std::set<std::pair<Site, Serial>> asked_;
  Serial serial_ = 0;
};

}  // namespace checker
