// Runs one block: a fiber per GPU thread, each taking its turn up to the next barrier.
#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include <cstddef>
#include <deque>
#include <functional>
#include <new>

#include <hip/detail/hooks.hpp>
#include <hip/detail/language.hpp>

namespace hip_cpu {

class Fiber {
 public:
  Fiber()
      : memory_(static_cast<char*>(mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
    if (memory_ == MAP_FAILED || mprotect(memory_, guard_bytes, PROT_NONE) != 0 ||
        getcontext(&context_) != 0) {
      throw std::bad_alloc();
    }
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() { munmap(memory_, guard_bytes + stack_bytes); }

  void start(void (*entry)(), ucontext_t& scheduler) {
    context_.uc_stack = {stack(), 0, stack_bytes};
    context_.uc_link = &scheduler;
    makecontext(&context_, entry, 0);
    context_.uc_stack.ss_size = 0;  // Or AddressSanitizer sweeps the whole stack at every switch.
    finished = false;
  }
  [[nodiscard]] char* stack() const { return memory_ + guard_bytes; }
  void resume() { swapcontext(context_.uc_link, &context_); }
  void pause() { swapcontext(&context_, context_.uc_link); }

  static constexpr std::size_t stack_bytes = std::size_t{512} * 1024;  // A GPU thread's limit.
  bool finished = false;

 private:
  static constexpr std::size_t guard_bytes = std::size_t{64} * 1024;
  char* memory_;
  ucontext_t context_{};
};

inline thread_local Fiber* running_fiber = nullptr;
inline thread_local const std::function<void()>* running_kernel = nullptr;

inline void run_thread() {
  (*running_kernel)();
  running_fiber->finished = true;
}

inline void run_block(const std::function<void()>& kernel) {
  thread_local std::deque<Fiber> fibers;  // Kept between blocks: mapping a stack is slow.
  const unsigned threads = blockDim.x * blockDim.y * blockDim.z;
  while (fibers.size() < threads) fibers.emplace_back();

  ucontext_t scheduler{};
  running_kernel = &kernel;
  for (unsigned i = 0; i < threads; ++i) fibers[i].start(run_thread, scheduler);

  hooks::block_begins([] { running_fiber->pause(); });
  for (unsigned unfinished = threads; unfinished > 0;) {
    for (unsigned i = 0; i < threads; ++i) {
      if (hooks::launch_stopped()) return;
      running_fiber = &fibers[i];
      if (running_fiber->finished) continue;
      threadIdx = {i % blockDim.x, i / blockDim.x % blockDim.y, i / (blockDim.x * blockDim.y)};
      hooks::thread_is_next(i, running_fiber->stack(), Fiber::stack_bytes);
      running_fiber->resume();
      if (running_fiber->finished) --unfinished;
    }
    hooks::phase_ends();
  }
}

}  // namespace hip_cpu

inline void __syncthreads() {
  hip_cpu::hooks::thread_waits();
  hip_cpu::running_fiber->pause();
  hip_cpu::hooks::thread_runs();
}
