// Turns an address and a size into an event for the analyses.
#pragma once

#include <cstddef>
#include <optional>

#include "../analyses/all.hpp"
#include "mode.hpp"

namespace checker {

[[gnu::always_inline]] inline Access locate(Site site, Address address, std::size_t bytes,
                                            Form form) {
  Access access{form, site, address, bytes, nullptr};
  if (memory.in_views(address)) {
    access.view = memory.view_of(address);
    access.address -= access.view * sizeof(kernelcheck::View);
    access.region = &memory.dynamic();
  } else {
    access.region = memory.around(address);
  }
  return access;
}

inline bool is_usable(const Access& access) {
  return access.region != nullptr && access.region->usable.holds(access.address, access.bytes);
}

[[gnu::noinline]] inline void outside_regions(Access access) {
  if (access.action == Action::load && the<HostAndDevice>().is_own_constant(access.address)) return;
  if (const Region* nearest = memory.nearest(access.address)) access.region = nearest;
  tell_all([&](auto& analysis) { analysis.stray_access(access); });
}

[[gnu::noinline]] inline void kernel_access(const void* instruction, Address address,
                                            std::size_t bytes, Form form, const Access* source) {
  const Unwatched unwatched;
  Access access = locate(running.site_of(instruction), address, bytes, form);
  if (!is_usable(access)) return outside_regions(access);
  access.source = source;
  access.is_poll =
      form.is_volatile && form.action == Action::load && running.thread->frames.back().waits != 0;
  if (access.is_poll) hip_cpu::polled(pointer_to(address));
  tell_all([&](auto& analysis) __attribute__((always_inline)) { analysis.access(access); });
}

[[gnu::noinline]] inline void local_access(const void* instruction, Address address,
                                           std::size_t bytes, Action action) {
  const Unwatched unwatched;
  tell_all([&](auto& analysis) { analysis.local_access(instruction, {address, bytes}, action); });
}

[[gnu::noinline]] inline void host_access(const void* instruction, const Region& region,
                                          Address address, std::size_t bytes, Form form) {
  // The host's own variables may lie in the slot after one of the device's.
  if (region.variable() && !region.span.holds(address)) return;
  const FromHost from_host;
  const Access access{form, sites.enter(Sites::root, instruction), address, bytes, &region};
  tell_all([&](auto& analysis) { analysis.host_access(access); });
}

[[gnu::always_inline]] inline void watch(const void* instruction, const volatile void* pointer,
                                         std::size_t bytes, Form form,
                                         const Access* source = nullptr) {
  const Address address = address_of(pointer);
  if (bytes == 0) return;
  if (mode == Mode::kernel) {
    if (!running.stack.holds(address)) {
      return kernel_access(instruction, address, bytes, form, source);
    }
    if (!running.thread->locals.empty()) local_access(instruction, address, bytes, form.action);
  } else if (mode == Mode::host) {
    if (const Region* region = memory.around(address)) {
      host_access(instruction, *region, address, bytes, form);
    }
  }
}

}  // namespace checker
