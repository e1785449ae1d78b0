// The GPU instructions that the checker's runtime carries out, for watched and unwatched code
// alike. lower/ptx makes calls of these from inline PTX, and a few headers call them too.
#pragma once

#include <cstdint>

#include <hip/detail/kernel_code.hpp>

namespace kernelcheck {

enum class StateSpace : std::uint32_t { global, shared, local, constant };
enum class Number : std::uint32_t {
  u8,
  s8,
  u16,
  u32,
  s32,
  u64,
  s64,
  f16,
  bf16,
  f16x2,
  bf16x2,
  tf32,
  f32,
  f64
};
enum class Update : std::uint32_t {
  load,
  store,
  exchange,
  compare,
  add,
  min,
  max,
  bit_and,
  bit_or,
  bit_xor,
  increment,
  decrement
};
enum class Reach : std::uint32_t { block = 1, device, system };
enum class Ordering : std::uint32_t { relaxed, acquire, release, both };
// Each of the last four is followed by its y and z.
enum class Special : std::uint32_t {
  lane,
  warp,
  nanoseconds,
  dynamic_bytes,
  thread,
  block_sides = thread + 3,
  block = block_sides + 3,
  grid_sides = block + 3
};
enum class Arrival : std::uint32_t { plain, drops_out, uncounted };
enum class Group : std::uint32_t { copies, bulk_reads, bulk };
enum class Layout : std::uint32_t { nvidia, nvidia_saturating, amd };

// What a CUtensorMap holds here. Sizes count elements, and pitches bytes.
struct TensorMap {
  static constexpr std::uint64_t encoded = 0x70616D726F736E65;
  static constexpr unsigned most_dimensions = 5;

  std::uint64_t seal;
  char* start;
  std::uint64_t pitches[most_dimensions];
  std::uint32_t last[most_dimensions];
  std::uint16_t box[most_dimensions];
  std::uint8_t steps[most_dimensions];
  std::uint8_t dimensions, swizzle_bytes;
  bool fills_with_nan;
};

HIP_CPU_KERNEL_CODE_BEGIN
extern "C" {

void kernelcheck_called_by_host();  // First, in a library's own kernel.

// An address in shared memory has 32 bits.
std::uint32_t kernelcheck_shared_address(const void* pointer);
void* kernelcheck_shared_pointer(std::uint64_t address);
StateSpace kernelcheck_space_of(const void* pointer);
void kernelcheck_require_space(const void* pointer, StateSpace space);

std::uint64_t kernelcheck_special(Special which);
std::uint64_t kernelcheck_update(void* at, std::uint64_t operand, std::uint64_t replacement,
                                 Update update, Number type, Reach reach, Ordering order);
void kernelcheck_scoped_fence(Reach reach, Ordering order);
void kernelcheck_sleep();

std::uint32_t kernelcheck_active_lanes();
void kernelcheck_synchronise_lanes(std::uint32_t mask);
std::uint32_t kernelcheck_shuffle(std::uint32_t mask, std::uint32_t value, std::uint32_t lane);
std::uint32_t kernelcheck_ballot(std::uint32_t mask, std::uint32_t yes);
std::uint32_t kernelcheck_match(std::uint32_t mask, std::uint64_t value);
std::uint32_t kernelcheck_reduce(std::uint32_t mask, std::uint32_t value, Update update,
                                 Number type);

// The first returns how many threads said yes.
std::uint32_t kernelcheck_barrier(std::uint32_t yes);
void kernelcheck_named_barrier(std::uint32_t name, std::uint32_t threads, std::uint32_t waits);

// An arrival returns its phase's parity.
void kernelcheck_mbarrier_init(void* barrier, std::uint32_t arrivals);
void kernelcheck_mbarrier_end(void* barrier);
void kernelcheck_mbarrier_expect(void* barrier, std::int32_t bytes);
std::uint32_t kernelcheck_mbarrier_arrive(void* barrier, std::uint32_t arrivals, Arrival kind);
std::uint32_t kernelcheck_mbarrier_test(void* barrier, std::uint32_t parity);
void kernelcheck_mbarrier_follow_copies(void* barrier);

// A bulk copy into shared memory reports to a barrier. One out of it has none, and joins a group.
void kernelcheck_copy_async(void* to, const void* from, std::uint32_t bytes, std::uint32_t read);
void kernelcheck_copy_bulk(void* to, const void* from, void* barrier, std::uint32_t bytes);
void kernelcheck_copy_box(void* tile, const TensorMap* map, void* barrier,
                          const std::int32_t* corner, std::uint32_t dimensions);
void kernelcheck_commit(Group group);
void kernelcheck_await(Group group, std::uint32_t left);
void kernelcheck_proxy_fence();
void kernelcheck_follow_proxies();  // When a program starts, if it has a bulk copy out of shared
                                    // memory.

// A whole warp makes these. Registers are words of 32 bits.
void kernelcheck_converge();
void kernelcheck_load_matrices(void* registers, const void* row, std::uint32_t count,
                               std::uint32_t transposes);
void kernelcheck_store_matrices(const void* registers, void* row, std::uint32_t count,
                                std::uint32_t transposes);
void kernelcheck_multiply(void* d, const void* a, const void* b, const void* c, std::uint32_t m,
                          std::uint32_t n, std::uint32_t k, Number of_d, Number of_a, Number of_b,
                          Number of_c, Layout layout);

}  // extern "C"
HIP_CPU_KERNEL_CODE_END

constexpr unsigned bits_of(Number type) {
  constexpr unsigned char bits[] = {8, 8, 16, 32, 32, 64, 64, 16, 16, 32, 32, 32, 32, 64};
  return bits[static_cast<unsigned>(type)];
}

}  // namespace kernelcheck
