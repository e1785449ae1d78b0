// Feeds one analysis with events, as the runtime would, and with no compiler. A site is its line.
#pragma once

#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "checker/analyses/all.hpp"

namespace checker {

struct Stopped {};

template <typename One>
class Events {
 public:
  explicit Events(unsigned blocks = 2, unsigned threads = 64) {
    context.host_site = [this] { return site(99); };
    context.yield = [] {};
    context.abandon = [](hipError_t /*error*/) { throw Stopped{}; };
    launch_ = {nullptr, blocks, threads, 256};
    running.thread_count = threads;
    running.threads.resize(threads);
    running.view_names = {"first", "second"};
    launch();
  }

  void launch(const hip_cpu::Stream* stream = nullptr) {
    running.launch = &launch_;
    ++running.launch_number;
    context.streams.enqueue(stream);
    analysis.launch_begins();
    running.block = 0;
    analysis.block_begins();
    as(0);
  }

  Events& as(unsigned thread) {
    if (running.thread != nullptr) analysis.thread_pauses(false);
    running.number = thread;
    running.thread = &running.threads[thread];
    return *this;
  }

  // Of one int. It returns what a load would see.
  int touch(int line, Region& region, Form form, std::size_t index = 0, unsigned view = 0) {
    const Access access = at(line, region, form, index, view);
    ++running.moment;
    analysis.access(access);
    int& value = *pointer_to<int>(access.address);
    return form.action == Action::load ? value : ++value;
  }

  Access at(int line, Region& region, Form form, std::size_t index = 0, unsigned view = 0) {
    return {form, site(line), region.span.start + index * sizeof(int), sizeof(int), &region, view};
  }

  void barrier() {
    analysis.thread_pauses(true);
    analysis.barrier_opens();
  }

  void next_block() {
    analysis.thread_pauses(true);
    analysis.block_ends();
    ++running.block;
    analysis.block_begins();
  }

  // Each as LINE: KIND.
  std::vector<std::string> findings() {
    analysis.thread_pauses(true);
    analysis.block_ends();
    analysis.launch_ends();
    std::vector<std::string> all;
    for (const Finding& one : context.findings.all) {
      all.push_back(std::to_string(one.line.number) + ": " + one.name());
    }
    return all;
  }

  Site site(int line) {
    const auto number = static_cast<std::uint32_t>(line);
    return context.sites.enter(Sites::root, &(places_[line] = {"k.cu", number, number}));
  }

  Frame loop_at(int line) { return {site(line), 0, &places_[line], 1}; }

 private:
  Region& add(Region::Kind kind, std::size_t number) {
    return context.regions.add({kind, {address_of(memory_[number].data()), 256}, "a region"}, {});
  }

  alignas(128) std::array<std::array<int, 64>, 3> memory_{};
  std::unique_ptr<Context> owner_ = std::make_unique<Context>();
  hip_cpu::Launch launch_{};
  std::map<int, Place> places_;

 public:
  Context& context = *owner_;
  Running& running = context.running;
  One analysis{context};
  Region& shared = add(Region::Kind::dynamic_shared, 0);
  Region& global = add(Region::Kind::device, 1);
  Region& managed = add(Region::Kind::host_visible, 2);
};

inline constexpr Form load{Action::load}, store{Action::store};
inline constexpr Form volatile_load{Action::load, Manner::is_volatile};
inline constexpr Form atomic{Action::update, Manner::device_atomic};
inline constexpr Form block_atomic{Action::update, Manner::block_atomic};

using Found = std::vector<std::string>;

}  // namespace checker
