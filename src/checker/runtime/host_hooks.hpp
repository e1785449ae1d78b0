// The hooks with which host code says more than hooks.hpp's plain loads and stores do.
#pragma once

#include <cstddef>

#include "hooks.hpp"

namespace checker {

struct Access;

// Just before any copy, the host's own or the runtime's.
void follow_unset_bytes(const Access& to, const Access& from);

extern "C" {

// What was loaded from there is used, and not just moved. It may be a vector of values.
void kernelcheck_host_use(const Place* place, const void* at, std::size_t bytes,
                          std::size_t value_bytes);
void kernelcheck_host_load_and_use(const Place* place, const void* at, std::size_t bytes,
                                   std::size_t value_bytes);
// For a volatile or atomic load. It returns where to load from.
const void* kernelcheck_host_poll(const Place* place, const void* at, std::size_t bytes,
                                  std::uint32_t is_atomic);

// Before a query whose answer nothing looks at, and before any exec.
void kernelcheck_host_ignores_answer();
void kernelcheck_host_execs();

}  // extern "C"

}  // namespace checker
