// A stack for one GPU thread, and the switch from one to another.
#pragma once

#include <sys/mman.h>
#include <ucontext.h>

#include <cstddef>
#include <cstring>
#include <new>
#include <string>

#if defined(__SANITIZE_ADDRESS__)
#define HIP_CPU_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HIP_CPU_ASAN
#endif
#endif

#ifdef HIP_CPU_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace hip_cpu {

#if defined(__x86_64__) && !defined(HIP_CPU_ASAN)

// Leaves the registers that a call must keep on one stack, and takes those from another. Unlike
// swapcontext, it makes no system call.
[[gnu::naked, gnu::noinline]] inline void switch_stacks(void*** /*own*/, void** /*next*/) {
  asm(R"(push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
         mov %rsp, (%rdi)
         mov %rsi, %rsp
         pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
         ret)");
}

// A place where running stopped, and can go on.
class Context {
 public:
  void switch_to(Context& next) { switch_stacks(&top_, next.top_); }

 protected:
  // A fresh stack holds six registers, then `entry` to return into, and no caller above it.
  void start(void (*entry)(), char* stack, std::size_t bytes) {
    top_ = reinterpret_cast<void**>(stack + bytes) - 8;
    top_[6] = reinterpret_cast<void*>(entry);
    top_[7] = nullptr;
  }
  [[nodiscard]] char* lowest_in_use() const { return reinterpret_cast<char*>(top_); }

 private:
  void** top_ = nullptr;
};

#else

class Context {
 public:
  [[gnu::noinline]] void switch_to(Context& next) {
    frame_ = static_cast<char*>(__builtin_frame_address(0));
    swapcontext(&context_, &next.context_);
  }

 protected:
  void start(void (*entry)(), char* stack, std::size_t bytes) {
    if (getcontext(&context_) != 0) throw std::bad_alloc();
    context_.uc_stack.ss_sp = stack;
    context_.uc_stack.ss_size = bytes;
    makecontext(&context_, entry, 0);
    context_.uc_stack.ss_size = 0;  // Or AddressSanitizer sweeps the whole stack at every switch.
    frame_ = stack + bytes;
  }
  [[nodiscard]] char* lowest_in_use() const { return frame_ - 256; }

 private:
  char* frame_ = nullptr;
  ucontext_t context_{};
};

#endif

class Fiber : public Context {
 public:
  static constexpr std::size_t most_stack_bytes = std::size_t{512} * 1024;  // A GPU thread's limit.

  // The number staggers the stacks' tops, which would otherwise share a few sets of the cache.
  Fiber(void (*entry)(), std::size_t stack_bytes, std::size_t number)
      : entry_(entry),
        stack_bytes_(stack_bytes),
        height_(stack_bytes - number % 64 * 320),
        memory_(static_cast<char*>(mmap(nullptr, guard_bytes + stack_bytes, PROT_READ | PROT_WRITE,
                                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0))) {
    if (memory_ == MAP_FAILED || mprotect(memory_, guard_bytes, PROT_NONE) != 0) {
      throw std::bad_alloc();
    }
    restart();
  }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() {
#ifdef HIP_CPU_ASAN  // Its frames never returned, and their poison would outlive the mapping.
    ASAN_UNPOISON_MEMORY_REGION(stack(), stack_bytes_);
#endif
    munmap(memory_, guard_bytes + stack_bytes_);
  }

  [[nodiscard]] char* stack() const {
    return memory_ + guard_bytes;
  }

  // A copy of a thread that waits, so that another can have the stack meanwhile.
  struct Image {
    Context context;
    std::string stack;
  };
  [[nodiscard]] Image image() const {
    return {*this, {lowest_in_use(), stack() + height_}};
  }
  void restore(const Image& image) {
    static_cast<Context&>(*this) = image.context;
    std::memcpy(lowest_in_use(), image.stack.data(), image.stack.size());
  }
  void restart() {
    start(entry_, stack(), height_);
  }

 private:
  static constexpr std::size_t guard_bytes = std::size_t{64} * 1024;
  void (*entry_)();
  std::size_t stack_bytes_, height_;
  char* memory_;
};

}  // namespace hip_cpu
