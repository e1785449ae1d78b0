// A stack for one GPU thread, and the switch from one to another.
#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include <cstddef>
#include <new>

// swapcontext makes a system call at every switch. The compiler's own jump makes none, but
// AddressSanitizer cannot follow it, and clang has it on few processors.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || (defined(__clang__) && !defined(__x86_64__))
#define HIP_CPU_SWAPCONTEXT
#endif
#elif defined(__SANITIZE_ADDRESS__)
#define HIP_CPU_SWAPCONTEXT
#endif

namespace hip_cpu {

// A place where running stopped, and can go on.
class Context {
 public:
#ifdef HIP_CPU_SWAPCONTEXT
  void switch_to(Context& next) {
    swapcontext(&context_, &next.context_);
  }
#else
  [[gnu::noinline]] void switch_to(Context& next) {
    if (__builtin_setjmp(jump_) == 0) next.enter();
  }
#endif

 protected:
  void start(void (*entry)(), char* stack, std::size_t bytes) {
    if (getcontext(&context_) != 0) throw std::bad_alloc();
    context_.uc_stack = {stack, 0, bytes};
    makecontext(&context_, entry, 0);
    context_.uc_stack.ss_size = 0;  // Or AddressSanitizer sweeps the whole stack at every switch.
    fresh_ = true;
  }

 private:
#ifndef HIP_CPU_SWAPCONTEXT
  [[gnu::noinline]] void enter() {
    if (!fresh_) __builtin_longjmp(jump_, 1);
    fresh_ = false;
    setcontext(&context_);
  }

  void* jump_[5] = {};
#endif
  bool fresh_ = false;
  ucontext_t context_{};
};

class Fiber : public Context {
 public:
  static constexpr std::size_t stack_bytes = std::size_t{512} * 1024;  // A GPU thread's limit.

  // The number staggers the stacks' tops, which would otherwise share a few sets of the cache.
  Fiber(void (*entry)(), std::size_t number)
      : memory_(static_cast<char*>(mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
    if (memory_ == MAP_FAILED || mprotect(memory_, guard_bytes, PROT_NONE) != 0) {
      throw std::bad_alloc();
    }
    start(entry, stack(), stack_bytes - number % 64 * 320);
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() { munmap(memory_, guard_bytes + stack_bytes); }

  [[nodiscard]] char* stack() const { return memory_ + guard_bytes; }

 private:
  static constexpr std::size_t guard_bytes = std::size_t{64} * 1024;
  char* memory_;
};

}  // namespace hip_cpu
