// Shuffles, votes and __syncwarp. In each, some lanes of a warp meet and see one another's values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <hip/detail/language.hpp>
#include <hip/detail/party.hpp>
#include <hip/detail/vendors.hpp>

struct __half2;
struct __nv_bfloat162;

// Compilers may copy a call into both arms of an earlier branch, which would part the lanes.
#ifdef __clang__
#define HIP_CPU_ONE_COPY [[clang::convergent]] [[gnu::always_inline]] inline
#else
#define HIP_CPU_ONE_COPY [[gnu::always_inline]] inline
#endif

namespace hip_cpu {

template <typename T>
T shuffle(const Party& party, T value, unsigned lane) {
  static_assert(std::is_trivially_copyable_v<T>, "a shuffle moves plain bits");
  struct Words {
    std::uint64_t bits[(sizeof(T) + 7) / 8];
  } words{};
  __builtin_memcpy(&words, &value, sizeof(T));
  for (std::uint64_t& bits : words.bits) bits = shuffle_bits(party, bits, lane);
  __builtin_memcpy(static_cast<void*>(&value), &words, sizeof(T));
  return value;
}

inline unsigned segment(int width) {
  if (width < 1 || width > warpSize || (width & (width - 1)) != 0) {
    cannot_model("a shuffle whose width is no power of two up to the warp's size");
  }
  return static_cast<unsigned>(width);
}

// A warp is cut into segments of `width` lanes. Each of these gives the lane to read.
inline unsigned lane_at(unsigned index, unsigned width) {
  return own_lane() / width * width + index % width;
}
inline unsigned lane_up(unsigned distance, unsigned width) {
  return own_lane() % width >= distance ? own_lane() - distance : own_lane();
}
inline unsigned lane_down(unsigned distance, unsigned width) {
  return distance < width - own_lane() % width ? own_lane() + distance : own_lane();
}
inline unsigned lane_xor(unsigned bits, unsigned width) {
  const unsigned lane = own_lane() ^ bits;  // An earlier segment may be read, but no later one.
  return lane / width <= own_lane() / width ? lane : own_lane();
}

template <typename T>
Lanes match(const Party& party, T value) {
  std::uint64_t own = 0;
  static_assert(sizeof(T) <= sizeof own, "a match compares up to 8 bytes");
  __builtin_memcpy(&own, &value, sizeof(T));
  std::uint64_t of_lane[most_lanes] = {};
  Lanes same = gather(party, own, of_lane);
  for (unsigned lane = 0; lane < most_lanes; ++lane) {
    if ((same >> lane & 1) != 0 && of_lane[lane] != own) same ^= Lanes{1} << lane;
  }
  return same;
}

template <typename T>
Lanes match_all(const Party& party, T value, int* all_same) {
  const Lanes same = match(party, value);
  *all_same = static_cast<int>(same == vote(party, true));
  return *all_same != 0 ? same : 0;
}

template <typename T, typename Combine>
T reduce_lanes(Mask mask, T value, Combine combine) {
  std::uint64_t of_lane[most_lanes] = {};
  Lanes others = gather(named(mask), static_cast<std::uint64_t>(value), of_lane);
  for (others ^= Lanes{1} << own_lane(); others != 0; others &= others - 1) {
    value = combine(value, static_cast<T>(of_lane[__builtin_ctzll(others)]));
  }
  return value;
}

// Lanes at one line of a helper may have come through different calls of it. An observer knows.
HIP_CPU_ONE_COPY Lanes active_lanes(int line) {
#ifdef HIP_CPU_OBSERVED
  return vote(converged(line), true);
#else
  volatile std::uint64_t callers = 0;  // A call within a loop is not copied.
  while (callers == 0) callers = hash_of_callers() | 1;
  return match<std::uint64_t>(converged(line), callers);
#endif
}

template <typename T>
inline constexpr bool is_number = std::is_convertible_v<T, float> || std::is_same_v<T, __half2> ||
                                  std::is_same_v<T, __nv_bfloat162>;

// CUDA's masks have 32 bits, and HIP's 64.
#if defined(__CUDACC__) && !defined(__HIP_PLATFORM_AMD__)
using Ballot = unsigned;
#else
using Ballot = unsigned long long;
#endif

}  // namespace hip_cpu

#define HIP_CPU_SHUFFLE(name, Operand, lane_of)                                         \
  template <typename T>                                                                 \
  T name(T value, Operand operand, int width = warpSize, int line = __builtin_LINE()) { \
    return hip_cpu::shuffle(hip_cpu::unmasked(line), value,                             \
                            hip_cpu::lane_of(operand, hip_cpu::segment(width)));        \
  }                                                                                     \
  template <typename T>                                                                 \
  T name##_sync(hip_cpu::Mask mask, T value, Operand operand, int width = warpSize)     \
      HIP_CPU_NVCC_REFUSES(!hip_cpu::is_number<T>,                                      \
                           "a shuffle of anything but a number or a pair of halves") {  \
    return hip_cpu::shuffle(hip_cpu::named(mask), value,                                \
                            hip_cpu::lane_of(operand, hip_cpu::segment(width)));        \
  }
HIP_CPU_SHUFFLE(__shfl, int, lane_at)
HIP_CPU_SHUFFLE(__shfl_up, unsigned, lane_up)
HIP_CPU_SHUFFLE(__shfl_down, unsigned, lane_down)
HIP_CPU_SHUFFLE(__shfl_xor, int, lane_xor)
#undef HIP_CPU_SHUFFLE

#define HIP_CPU_VOTE(Result, name, result)                         \
  inline Result name(int predicate, int line = __builtin_LINE()) { \
    const hip_cpu::Party party = hip_cpu::unmasked(line);          \
    return static_cast<Result>(result);                            \
  }                                                                \
  inline Result name##_sync(hip_cpu::Mask mask, int predicate) {   \
    const hip_cpu::Party party = hip_cpu::named(mask);             \
    return static_cast<Result>(result);                            \
  }
HIP_CPU_VOTE(hip_cpu::Ballot, __ballot, hip_cpu::vote(party, predicate != 0))
HIP_CPU_VOTE(int, __any, hip_cpu::vote(party, predicate != 0) != 0)
HIP_CPU_VOTE(int, __all, hip_cpu::vote(party, predicate == 0) == 0)
HIP_CPU_VOTE(int, __uni, hip_cpu::match(party, predicate != 0) == hip_cpu::vote(party, true))
#undef HIP_CPU_VOTE

#define HIP_CPU_REDUCE(name, combined)                                                      \
  template <typename T, typename = std::enable_if_t<std::is_integral_v<T>>>                 \
  T __reduce_##name##_sync(hip_cpu::Mask mask, T value)                                     \
      HIP_CPU_NVCC_REFUSES(hip_cpu::before_sm_80, "__reduce_" #name "_sync before sm_80") { \
    return hip_cpu::reduce_lanes(mask, value, [](T a, T b) { return T(combined); });        \
  }
HIP_CPU_REDUCE(add, a + b)
HIP_CPU_REDUCE(min, b < a ? b : a)
HIP_CPU_REDUCE(max, a < b ? b : a)
HIP_CPU_REDUCE(and, (a & b))
HIP_CPU_REDUCE(or, a | b)
HIP_CPU_REDUCE(xor, a ^ b)
#undef HIP_CPU_REDUCE

template <typename T>
hip_cpu::Ballot __match_any_sync(hip_cpu::Mask mask, T value) {
  return static_cast<hip_cpu::Ballot>(hip_cpu::match(hip_cpu::named(mask), value));
}
template <typename T>
hip_cpu::Ballot __match_all_sync(hip_cpu::Mask mask, T value, int* all_same) {
  return static_cast<hip_cpu::Ballot>(hip_cpu::match_all(hip_cpu::named(mask), value, all_same));
}
template <typename T>
hip_cpu::Ballot __match_any(T value, int line = __builtin_LINE()) {
  return static_cast<hip_cpu::Ballot>(hip_cpu::match(hip_cpu::unmasked(line), value));
}
template <typename T>
hip_cpu::Ballot __match_all(T value, int* all_same, int line = __builtin_LINE()) {
  return static_cast<hip_cpu::Ballot>(hip_cpu::match_all(hip_cpu::unmasked(line), value, all_same));
}

HIP_CPU_ONE_COPY hip_cpu::Ballot __activemask(int line = __builtin_LINE()) {
  return static_cast<hip_cpu::Ballot>(hip_cpu::active_lanes(line));
}
inline unsigned __lane_id() {
  return hip_cpu::own_lane();
}
inline void __syncwarp(hip_cpu::Mask mask) {
  hip_cpu::synchronise_lanes(hip_cpu::named(mask));
}
inline void __syncwarp() {
  hip_cpu::synchronise_lanes({hip_cpu::Party::Kind::everyone});
}
