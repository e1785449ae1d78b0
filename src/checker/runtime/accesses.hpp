// Turns a kernel's address and size into an event for the analyses.
#pragma once

#include <cstddef>

#include <hip/detail/atomics.hpp>

#include "hooks.hpp"
#include "run.hpp"

namespace checker {

inline constexpr std::size_t stack_kept_for_reports = std::size_t{64} * 1024;

inline Site site_of(Address instruction) {
  return run().context.sites.enter(run().running.thread->site(), instruction);
}

inline void tick() {
  if (++run().running.moment >= run().alarm) on_alarm();
}

// Device code may read its own constants, and the variables that a GPU builds in. A single byte
// there may also be the guard of a static variable.
[[gnu::noinline, gnu::cold]] inline void outside_regions(Access access) {
  for (const uint3* builtin : {&threadIdx, &blockIdx, &blockDim, &gridDim}) {
    if (access.address - address_of(builtin) < sizeof *builtin) return;
  }
  if (access.region == nullptr && run().program.is_constant(access.address) &&
      (access.action == Action::load || access.bytes == 1)) {
    return;
  }
  tell_all([&](auto& analysis) { analysis.stray_access(access); });
}

// What it stores goes unrecorded, so nothing there can be called unwritten again.
[[gnu::noinline]] inline bool is_skimmed(Access access) {
  const bool shared = access.region->shared();
  if (run().skim == Skim::global_memory && (shared || access.manner != Manner::plain)) return false;
  the<Effects>().access(access);
  access.region->written |= !shared && access.action != Action::load;
  return true;
}

[[gnu::always_inline]] inline void tell_of_access(Address instruction, Address address,
                                                  std::size_t bytes, Form form,
                                                  const Access* source) {
  mode = Mode::checker;
  Access access = locate(site_of(instruction), address, bytes, form);
  access.source = source;
  Thread& thread = *run().running.thread;
  if (form.manner != Manner::plain) {
    thread.signalled |= form.reads();
    run().running.any_signalled = true;
    run().spun |= form.is_volatile_load() && thread.last_access == access.site;
    if (form.is_volatile_load()) hip_cpu::polled(pointer_to(address));
  }
  tick();
  if (!is_usable(access)) {
    outside_regions(access);
  } else if (run().skim == Skim::nothing || !is_skimmed(access)) {
    thread.last_access = access.site;
    tell_all([&](auto& analysis) __attribute__((always_inline)) { analysis.access(access); });
  }
  mode = Mode::kernel;
}

// Nearly all accesses are of these two forms, and a copy for each drops the tests for the others.
template <Action action>
[[gnu::noinline, gnu::flatten]] void plain_access(Address instruction, Address address,
                                                  std::size_t bytes) {
  tell_of_access(instruction, address, bytes, {action}, nullptr);
}

[[gnu::noinline]] inline void any_access(Address instruction, Address address, std::size_t bytes,
                                         Form form, const Access* source) {
  tell_of_access(instruction, address, bytes, form, source);
}

[[gnu::noinline]] inline void local_access(Address instruction, Span bytes, Form form) {
  mode = Mode::checker;
  tick();
  tell_all([&](auto& analysis) { analysis.local_access(instruction, bytes, form); });
  mode = Mode::kernel;
}

[[gnu::always_inline]] inline void watch(Address instruction, const volatile void* pointer,
                                         std::size_t bytes, Form form,
                                         const Access* source = nullptr) {
  const Address address = address_of(pointer);
  if (mode != Mode::kernel || bytes == 0) {
    if (form.is_volatile_load()) hip_cpu::polled(pointer);
    return;
  }
  if (form.action == Action::store) run().running.thread->last_store = {address, bytes};
  if (!run().running.stack.holds(address)) {
    if (form.manner != Manner::plain || form.is_range || form.action == Action::update) {
      any_access(instruction, address, bytes, form, source);
    } else if (form.action == Action::load) {
      plain_access<Action::load>(instruction, address, bytes);
    } else {
      plain_access<Action::store>(instruction, address, bytes);
    }
  } else if (run().running.thread->has_locals || run().context.garbage.travels) {
    local_access(instruction, {address, bytes}, form);
  }
}

inline void watch_copy(Address instruction, void* to, const void* from, std::size_t bytes) {
  const Access source = locate(Sites::root, address_of(from), bytes, reads_range);
  const bool between_regions =
      is_usable(source) && is_usable(locate(Sites::root, address_of(to), bytes, writes_range));
  if (between_regions) {
    watch(instruction, from, bytes, reads_range, &source);
    watch(instruction, to, bytes, writes_range, &source);
  } else {  // In the order of a struct's copy.
    watch(instruction, to, bytes, writes_range);
    watch(instruction, from, bytes, reads_range);
  }
}

[[gnu::cold]] inline void report_misaligned(Address instruction, Address address,
                                            std::size_t alignment) {
  const InMode busy;
  const Access access = locate(site_of(instruction), address, 0, {Action::load});
  tell_all([&](auto& analysis) { analysis.misaligned_access(access, alignment); });
}

inline void watch_gpu_atomic(Address instruction, const volatile void* at, std::size_t bytes,
                             hip_cpu::Atomic how) {
  using hip_cpu::Scope;
  if (mode != Mode::kernel) return;
  if (address_of(at) % bytes != 0) report_misaligned(instruction, address_of(at), bytes);
  if (run().running.stack.holds(address_of(at)) && how.scope != Scope::thread) {
    const InMode busy;
    report_crash(site_of(instruction), "uses an atomic on a local variable, which a GPU cannot do");
  }
  const Manner manner = how.scope == Scope::thread  ? Manner::plain
                        : how.scope == Scope::block ? Manner::block_atomic
                                                    : Manner::device_atomic;
  const Action action = how.kind == hip_cpu::AtomicKind::load ? Action::load : Action::update;
  watch(instruction, at, bytes, {action, manner, false, how.kind, how.acquires, how.releases});
}

// One of the compiler's own, as in std::atomic.
[[gnu::noinline]] inline void watch_atomic(Address instruction, const volatile void* at,
                                           std::size_t bytes, hip_cpu::Atomic how) {
  using hip_cpu::AtomicKind;
  hip_cpu::polled(at);
  if (mode == Mode::kernel && run().running.stack.holds(address_of(at))) return;
  watch_gpu_atomic(instruction, at, bytes, how);
  if (how.kind == AtomicKind::update || how.kind == AtomicKind::store) {
    hip_cpu::observer::atomic_changed_memory();
  }
}

}  // namespace checker
