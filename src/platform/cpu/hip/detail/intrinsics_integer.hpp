// The intrinsics on integers and their bits. Sums and products wrap round, as a GPU's do.
#pragma once

#include <cstdint>

#include <hip/detail/math_fallback.hpp>
#include <hip/detail/vector_types.hpp>

namespace hip_cpu {

constexpr std::uint64_t joined(unsigned low, unsigned high) {
  return std::uint64_t{high} << 32 | low;
}

constexpr std::uint64_t low_bits(unsigned count) {
  return (std::uint64_t{1} << count) - 1;
}

// Part number `index` of a word that is cut into parts of this type.
template <typename Part, typename Word>
constexpr std::int64_t part(Word word, unsigned index) {
  return static_cast<Part>(word >> 8 * sizeof(Part) * index);
}

// Adds to `sum` the products of a's parts with b's bytes, from byte `first` on.
template <typename Part, typename Byte, typename Word>
constexpr Word dot(Word a, Word b, unsigned first, Word sum) {
  std::int64_t total = sum;
  for (unsigned i = 0; i < sizeof(Word) / sizeof(Part); ++i) {
    total += part<Part>(a, i) * part<Byte>(b, first + i);
  }
  return static_cast<Word>(total);
}

}  // namespace hip_cpu

// Counting and finding bits.
HIP_CPU_FALLBACK int __popc(unsigned x) {
  return __builtin_popcount(x);
}
HIP_CPU_FALLBACK int __popcll(unsigned long long x) {
  return __builtin_popcountll(x);
}
HIP_CPU_FALLBACK int __ffs(int x) {
  return __builtin_ffs(x);
}
HIP_CPU_FALLBACK int __ffsll(long long x) {
  return __builtin_ffsll(x);
}
HIP_CPU_FALLBACK int __clz(int x) {
  return x == 0 ? 32 : __builtin_clz(static_cast<unsigned>(x));
}
HIP_CPU_FALLBACK int __clzll(long long x) {
  return x == 0 ? 64 : __builtin_clzll(static_cast<unsigned long long>(x));
}

// The place of the nth set bit from `base` up, or down if n is negative; all ones if there is none.
HIP_CPU_FALLBACK unsigned __fns64(unsigned long long mask, unsigned base, int n) {
  if (n == 0) return base < 64 && (mask >> base & 1) != 0 ? base : ~0U;
  const int step = n > 0 ? 1 : -1;
  for (unsigned place = base; place < 64; place += static_cast<unsigned>(step)) {
    if ((mask >> place & 1) != 0) n -= step;
    if (n == 0) return place;
  }
  return ~0U;
}
HIP_CPU_FALLBACK unsigned __fns32(unsigned mask, unsigned base, int n) {
  return __fns64(mask, base, n);
}
HIP_CPU_FALLBACK unsigned __fns(unsigned mask, unsigned base, int n) {
  return __fns64(mask, base, n);
}

// Moving bits.
HIP_CPU_FALLBACK unsigned long long __brevll(unsigned long long x) {
  unsigned long long reversed = 0;
  for (int bit = 0; bit < 64; ++bit) reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}
HIP_CPU_FALLBACK unsigned __brev(unsigned x) {
  return static_cast<unsigned>(__brevll(x) >> 32);
}

// Each of the selector's four low hex digits picks one of the eight bytes.
HIP_CPU_FALLBACK unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  std::int64_t result = 0;
  for (unsigned i = 0; i < 4; ++i) {
    result |= hip_cpu::part<std::uint8_t>(hip_cpu::joined(low, high), selector >> 4 * i & 7)
              << 8 * i;
  }
  return static_cast<unsigned>(result);
}

// A final c clamps the shift to 32; otherwise it wraps round.
HIP_CPU_FALLBACK unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? static_cast<unsigned>(hip_cpu::joined(low, high) << shift >> 32) : low;
}
HIP_CPU_FALLBACK unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return shift < 32 ? static_cast<unsigned>(hip_cpu::joined(low, high) >> shift) : high;
}
HIP_CPU_FALLBACK unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
HIP_CPU_FALLBACK unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types.

// AMD's bit fields. The offset and the width wrap round at the word's size.
#define HIP_CPU_BIT_FIELDS(bits, Word)                                                     \
  HIP_CPU_FALLBACK Word __bitextract_u##bits(Word word, unsigned offset, unsigned width) { \
    return static_cast<Word>(word >> offset % bits & hip_cpu::low_bits(width % bits));     \
  }                                                                                        \
  HIP_CPU_FALLBACK Word __bitinsert_u##bits(Word word, Word field, unsigned offset,        \
                                            unsigned width) {                              \
    const auto mask = static_cast<Word>(hip_cpu::low_bits(width % bits) << offset % bits); \
    return (word & ~mask) | (field << offset % bits & mask);                               \
  }

// Arithmetic that needs more bits than its result has. `u` is empty for the signed versions.
#define HIP_CPU_WIDE_ARITHMETIC(u, Word, Long, Wide)                                           \
  HIP_CPU_FALLBACK Word __##u##mulhi(Word a, Word b) {                                         \
    return static_cast<Word>(static_cast<Long>(a) * b >> 32);                                  \
  }                                                                                            \
  HIP_CPU_FALLBACK Long __##u##mul64hi(Long a, Long b) {                                       \
    return static_cast<Long>(static_cast<Wide>(a) * b >> 64);                                  \
  }                                                                                            \
  HIP_CPU_FALLBACK Word __##u##mul24(Word a, Word b) {                                         \
    const Long low_a = static_cast<Word>(static_cast<unsigned>(a) << 8) >> 8;                  \
    const Long low_b = static_cast<Word>(static_cast<unsigned>(b) << 8) >> 8;                  \
    return static_cast<Word>(low_a * low_b);                                                   \
  }                                                                                            \
  HIP_CPU_FALLBACK Word __##u##hadd(Word a, Word b) {                                          \
    return static_cast<Word>((static_cast<Long>(a) + b) >> 1);                                 \
  }                                                                                            \
  HIP_CPU_FALLBACK Word __##u##rhadd(Word a, Word b) {                                         \
    return static_cast<Word>((static_cast<Long>(a) + b + 1) >> 1);                             \
  }                                                                                            \
  HIP_CPU_FALLBACK unsigned __##u##sad(Word a, Word b, unsigned sum) {                         \
    return sum +                                                                               \
           static_cast<unsigned>(a < b ? static_cast<Long>(b) - a : static_cast<Long>(a) - b); \
  }

// A dot product of packed words, and the same of the vectors that spell their parts out.
#define HIP_CPU_DOT(name, Word, Parts, Bytes, first)                               \
  HIP_CPU_FALLBACK Word name(Word a, Word b, Word sum) {                           \
    return hip_cpu::dot<decltype(Parts::x), decltype(Bytes::x)>(a, b, first, sum); \
  }                                                                                \
  HIP_CPU_FALLBACK Word name(Parts a, Bytes b, Word sum) {                         \
    return name(__builtin_bit_cast(Word, a), __builtin_bit_cast(Word, b), sum);    \
  }

// NOLINTEND(bugprone-macro-parentheses)

HIP_CPU_BIT_FIELDS(32, std::uint32_t)
HIP_CPU_BIT_FIELDS(64, std::uint64_t)
HIP_CPU_WIDE_ARITHMETIC(, int, long long, __int128_t)
HIP_CPU_WIDE_ARITHMETIC(u, unsigned, unsigned long long, __uint128_t)
HIP_CPU_DOT(__dp4a, int, char4, char4, 0)
HIP_CPU_DOT(__dp4a, unsigned, uchar4, uchar4, 0)
HIP_CPU_DOT(__dp2a_lo, int, short2, char4, 0)
HIP_CPU_DOT(__dp2a_lo, unsigned, ushort2, uchar4, 0)
HIP_CPU_DOT(__dp2a_hi, int, short2, char4, 2)
HIP_CPU_DOT(__dp2a_hi, unsigned, ushort2, uchar4, 2)

#undef HIP_CPU_DOT
#undef HIP_CPU_WIDE_ARITHMETIC
#undef HIP_CPU_BIT_FIELDS
