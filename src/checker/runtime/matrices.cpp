// The instructions in which a whole warp moves or multiplies small matrices. The lanes meet once.
// The first to go on does the work for all, while the others' operands still lie on their stacks.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include <hip/detail/half_format.hpp>

#include "operands.hpp"

namespace checker::instructions {
namespace {

struct Lane {
  std::array<Word, 16> in, out;
  std::array<Word, 4> a, b;
  bool is_done = false;
};
using AllLanes = std::array<Lane*, hip_cpu::most_lanes>;

template <typename Work>
void together(Lane& own, Work work) {
  const hip_cpu::Lanes all = hip_cpu::whole_warp >> (hip_cpu::most_lanes - warpSize);
  if (is_watched()) kernelcheck_arguments[1] = {};
  std::uint64_t offered[hip_cpu::most_lanes];
  bool is_whole = hip_cpu::gather(lanes_named(all), address_of(&own), offered) == all;
  if (own.is_done) return;
  const Running& running = run().running;
  for (int i = 0; is_whole && is_watched() && i < warpSize; ++i)
    is_whole =
        running.threads[running.number - hip_cpu::own_lane() + i].site() == running.thread->site();
  if (!is_whole) {
    misused("a matrix instruction needs every lane of its warp, at the same place in the program",
            "make the block a whole number of warps, and keep the instruction out of branches that "
            "split a warp");
  }
  AllLanes lanes{};
  for (int i = 0; i < warpSize; ++i) (lanes[i] = pointer_to<Lane>(offered[i]))->is_done = true;
  work(lanes);
}

// A matrix has 8 rows of 8 halves. One lane names each row. In registers, four lanes share a row,
// or a column if it is transposed. `in` and `out` hold a row on one side, and registers on the
// other.
void exchange_halves(const AllLanes& lanes, unsigned matrices, bool transposes, bool loads) {
  for (unsigned i = 0; i < 64 * matrices; ++i) {
    const unsigned matrix = i / 64, row = i / 8 % 8, column = i % 8;
    const unsigned held = transposes ? 8 * column + row : 8 * row + column;
    Lane &naming = *lanes[8 * matrix + row], &holding = *lanes[held / 2];
    const Word& from = loads ? naming.in[column / 2] : holding.in[matrix];
    Word& to = loads ? holding.out[matrix] : naming.out[column / 2];
    const unsigned from_shift = 16 * ((loads ? column : held) % 2),
                   to_shift = 16 * ((loads ? held : column) % 2);
    to.bits |= (from.bits >> from_shift & 0xFFFF) << to_shift;
    to.unset |= (from.unset >> from_shift & 0xFFFF) << to_shift;
    if ((from.unset >> from_shift & 0xFFFF) != 0) to.origin = from.origin;
  }
}

struct Element {
  double value;
  Tag origin;
};

Element element_of(const Word* words, unsigned index, Number type) {
  const unsigned width = kernelcheck::bits_of(type), shift = index * width % 32;
  const Word* const word = words + index * width / 32;
  if (type == Number::f64) {
    return {__builtin_bit_cast(double, std::uint64_t{word[1].bits} << 32 | word[0].bits),
            std::max(word[0].origin, word[1].origin)};
  }
  const std::uint32_t mask = ~0U >> (32 - width), bits = word->bits >> shift & mask;
  const double value = type == Number::f16    ? hip_cpu::Binary16::decode(std::uint16_t(bits))
                       : type == Number::bf16 ? __builtin_bit_cast(float, bits << 16)
                       : type == Number::tf32 ? __builtin_bit_cast(float, bits & ~0x1FFFU)
                       : type == Number::f32  ? __builtin_bit_cast(float, bits)
                       : type == Number::s8   ? double(std::int8_t(bits))
                                              : double(std::int32_t(bits));
  return {value, (word->unset >> shift & mask) != 0 ? word->origin : tags::none};
}

void put(Word* words, unsigned index, Number type, Element element, bool saturates) {
  using Int = std::numeric_limits<std::int32_t>;
  const double value = saturates && type == Number::s32
                           ? std::clamp<double>(element.value, Int::min(), Int::max())
                           : element.value;
  const std::uint64_t bits = type == Number::f64   ? __builtin_bit_cast(std::uint64_t, value)
                             : type == Number::f32 ? __builtin_bit_cast(std::uint32_t, float(value))
                             : type == Number::f16
                                 ? hip_cpu::Binary16::encode(hip_cpu::Rounding::rn, value)
                                 : std::uint64_t(std::int64_t(value));
  const unsigned width = kernelcheck::bits_of(type);
  for (unsigned done = 0; done < width; done += 32) {
    Word& word = words[(index * width + done) / 32];
    word.bits |= std::uint32_t(bits >> done) << index * width % 32;
    if (element.origin == tags::none) continue;
    word.unset |= ~0U >> (32 - std::min(width, 32U)) << index * width % 32;
    word.origin = element.origin;
  }
}

// Where the vendors' manuals put each lane's elements. For A and B, `line` is the row or the
// column, and `step` counts along K.
struct Product {
  struct Position {
    unsigned line, step;
  };

  [[nodiscard]] Position of_factor(unsigned lane, unsigned index, unsigned lines) const {
    if (layout == Layout::amd) return {lane % lines, lane / lines * (lines * k / 64) + index};
    const unsigned packed = std::max(32 / kernelcheck::bits_of(a), 1U), word = index / packed,
                   halves = lines / 8;
    return {lane / 4 + word % halves * 8, (word / halves * 4 + lane % 4) * packed + index % packed};
  }
  // Its row, and its column.
  [[nodiscard]] Position of_sum(unsigned lane, unsigned index) const {
    if (layout == Layout::amd) return {index / 4 * (256 / n) + lane / n * 4 + index % 4, lane % n};
    return {lane / 4 + index / 2 * 8, lane % 4 * 2 + index % 2};
  }

  // The sum is rounded once. A GPU's order and roundings within it are not specified.
  void operator()(const AllLanes& lanes) const {
    const auto count = static_cast<unsigned>(warpSize);
    double rows[32][32], columns[32][32];
    Tag unset_rows[32] = {}, unset_columns[32] = {};
    const auto spread = [&](auto registers, Number type, unsigned lines, auto& values,
                            Tag* origins) {
      for (unsigned i = 0; i < lines * k; ++i) {
        const auto [line, step] = of_factor(i % count, i / count, lines);
        const Element element = element_of((lanes[i % count]->*registers).data(), i / count, type);
        values[line][step] = element.value;
        origins[line] = std::max(origins[line], element.origin);
      }
    };
    spread(&Lane::a, a, m, rows, unset_rows);
    spread(&Lane::b, b, n, columns, unset_columns);
    for (unsigned i = 0; i < m * n; ++i) {
      const auto [row, column] = of_sum(i % count, i / count);
      Element sum = element_of(lanes[i % count]->in.data(), i / count, c);
      for (unsigned step = 0; step < k; ++step)
        sum.value += rows[row][step] * columns[column][step];
      sum.origin = std::max({sum.origin, unset_rows[row], unset_columns[column]});
      put(lanes[i % count]->out.data(), i / count, d, sum, layout == Layout::nvidia_saturating);
    }
  }

  unsigned m, n, k;
  Number d, a, b, c;
  Layout layout;
};

}  // namespace

extern "C" {

void kernelcheck_converge() {
  Lane own;
  together(own, [](const AllLanes& /*lanes*/) {});
}

void kernelcheck_load_matrices(void* registers, const void* row, std::uint32_t count,
                               std::uint32_t transposes) {
  const Pointer to = Pointer::argument(0, registers), from = Pointer::argument(1, row);
  Lane own;
  if (hip_cpu::own_lane() < 8 * count) {
    if (is_watched()) require_space(from, StateSpace::shared);
    from.read(own.in.data(), 4, 16);
  }
  together(own,
           [&](const AllLanes& lanes) { exchange_halves(lanes, count, transposes != 0, true); });
  to.write(own.out.data(), count);
}

void kernelcheck_store_matrices(const void* registers, void* row, std::uint32_t count,
                                std::uint32_t transposes) {
  const Pointer from = Pointer::argument(0, registers), to = Pointer::argument(1, row);
  Lane own;
  from.read(own.in.data(), count);
  together(own,
           [&](const AllLanes& lanes) { exchange_halves(lanes, count, transposes != 0, false); });
  if (hip_cpu::own_lane() >= 8 * count) return;
  if (is_watched()) require_space(to, StateSpace::shared);
  to.write(own.out.data(), 4, 16);
}

void kernelcheck_multiply(void* d, const void* a, const void* b, const void* c, std::uint32_t m,
                          std::uint32_t n, std::uint32_t k, Number of_d, Number of_a, Number of_b,
                          Number of_c, Layout layout) {
  if ((layout == Layout::amd) != (warpSize == 64))
    hip_cpu::cannot_model("this matrix instruction on a GPU that lacks it");
  const auto words = [](unsigned elements, Number type) {
    return elements * kernelcheck::bits_of(type) / 32 / warpSize;
  };
  const Pointer result = Pointer::argument(0, d);
  Lane own;
  Pointer::argument(1, a).read(own.a.data(), words(m * k, of_a));
  Pointer::argument(2, b).read(own.b.data(), words(k * n, of_b));
  Pointer::argument(3, c).read(own.in.data(), words(m * n, of_c));
  together(own, Product{m, n, k, of_d, of_a, of_b, of_c, layout});
  result.write(own.out.data(), words(m * n, of_d));
}

}  // extern "C"

}  // namespace checker::instructions
