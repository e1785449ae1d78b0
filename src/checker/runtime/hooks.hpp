// All that lowered code calls or reads. `lower` takes the types from here, and `runtime` defines
// them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "../model/facts.hpp"

namespace checker {

inline constexpr std::size_t dynamic_shared_bytes =
    std::size_t{256} * 1024;  // More than any GPU's.
inline constexpr std::size_t most_argument_words = 4096, most_result_words = 256;

// One of the compiler's own atomics, as in std::atomic.
enum class AtomicStep : std::uint32_t { update, exchange, compare, load, store };

extern "C" {

// When the program starts.
void kernelcheck_add_file(const char* arch, std::uint32_t is_cuda);
void kernelcheck_add_kernel(const void* stub, const Kernel* kernel);
Tag kernelcheck_add_variable(void* start, std::size_t bytes, std::size_t alignment,
                             const char* name, const char* type, Space space);
void kernelcheck_add_note(const char* file, std::uint32_t line, const char* text);
void kernelcheck_add_allowance(const char* file, std::uint32_t line, const char* words);

// Watched code, before each access. `object` is the tag of the address.
Marks kernelcheck_load(const Place* place, const void* at, Tag object);
void kernelcheck_store(const Place* place, void* at, Tag object, std::uint64_t unset, Tag tag,
                       std::uint64_t bits);
void kernelcheck_copy(const Place* writes, void* to, Tag to_object, const Place* reads,
                      const void* from, Tag from_object, std::size_t bytes);
void kernelcheck_fill(const Place* place, void* to, Tag object, std::size_t bytes);
void kernelcheck_atomic(const Place* place, const void* at, Tag object, AtomicStep step,
                        std::uint32_t acquires, std::uint32_t releases);
void kernelcheck_fence(std::uint32_t acquires, std::uint32_t releases);

// Watched code, for the tags of its pointers.
Tag kernelcheck_object_at(const void* address);
Tag kernelcheck_from_integer(const void* address);
Tag kernelcheck_part(const Place* place, Tag whole, const void* element, long long index,
                     std::size_t extent, std::size_t element_bytes, const char* type);
Tag kernelcheck_local(const LocalVariable* variable, void* start, std::size_t bytes);
void kernelcheck_local_begins(Tag local);
void kernelcheck_local_ends(Tag local);

// Watched code, for where its thread stands. `depth` counts loops within the function.
void kernelcheck_call(const Place* place);
void kernelcheck_return();
void kernelcheck_round(const Place* loop, std::uint32_t depth, std::uint64_t registers);
void kernelcheck_loop_ends(std::uint32_t depth);

// Watched code, when it has met a fault.
void kernelcheck_use(const Place* place, Tag origin, Effect effect);
void kernelcheck_undefined(const Place* place, Undefined what, const char* type, const char* result,
                           long long a, long long b);
void kernelcheck_ballot_cut(const Place* place, std::uint32_t bits);

// Any device code calls these as it would call a function of its own.
void* kernelcheck_malloc(std::size_t bytes);
void kernelcheck_free(void* start);
void kernelcheck_crash(const char* what);
void kernelcheck_assert_fail(const char* claim);
void kernelcheck_cannot_model(const char* feature);

std::uint32_t kernelcheck_is_watched();
void kernelcheck_polled(const void* at);  // In place of the hook for a volatile load or an atomic.

// Host code. host_hooks.cpp also stands in for some functions of the C library.
void kernelcheck_host_load(const Place* place, const void* at, std::size_t bytes);
void kernelcheck_host_store(const Place* place, void* at, std::size_t bytes);
void kernelcheck_host_update(const Place* place, void* at, std::size_t bytes);
void kernelcheck_host_copy(const Place* place, void* to, const void* from, std::size_t bytes);
void kernelcheck_launch_ends();

// The marks of a call's arguments and of its result: one for each eight bytes of each.
extern Marks kernelcheck_arguments[most_argument_words], kernelcheck_result[most_result_words];
extern Tag kernelcheck_block_stamp;
extern char kernelcheck_dynamic_shared[3 * dynamic_shared_bytes];  // With a gap on each side.
extern __thread const Place* kernelcheck_host_place;  // The last line that the host has come to.

}  // extern "C"

}  // namespace checker
