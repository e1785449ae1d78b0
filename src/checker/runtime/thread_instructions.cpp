// PTX's special registers, atomics, fences and warp calls, as the platform's own.
#include <algorithm>
#include <type_traits>

#include <hip/detail/half_format.hpp>
#include <hip/detail/warp.hpp>

#include "operands.hpp"

namespace checker::instructions {
namespace {

template <typename Format>
std::uint64_t sum_of_halves(std::uint64_t a, std::uint64_t b, unsigned count) {
  std::uint64_t sum = 0;
  for (unsigned shift = 0; shift < 16 * count; shift += 16) {
    const double exact = double{Format::decode(std::uint16_t(a >> shift))} +
                         Format::decode(std::uint16_t(b >> shift));
    sum |= std::uint64_t{Format::encode(hip_cpu::Rounding::rn, exact)} << shift;
  }
  return sum;
}

template <typename Real>
std::uint64_t sum_of_reals(std::uint64_t a, std::uint64_t b) {
  using Bits = hip_cpu::BitsOf<Real>;
  return __builtin_bit_cast(Bits,
                            __builtin_bit_cast(Real, Bits(a)) + __builtin_bit_cast(Real, Bits(b)));
}

std::uint64_t sum_of(std::uint64_t a, std::uint64_t b, Number type) {
  const unsigned halves = kernelcheck::bits_of(type) / 16;
  if (type == Number::f16 || type == Number::f16x2)
    return sum_of_halves<hip_cpu::Binary16>(a, b, halves);
  if (type == Number::bf16 || type == Number::bf16x2)
    return sum_of_halves<hip_cpu::Bfloat16>(a, b, halves);
  return type == Number::f32   ? sum_of_reals<float>(a, b)
         : type == Number::f64 ? sum_of_reals<double>(a, b)
                               : a + b;
}

bool is_less(std::uint64_t a, std::uint64_t b, Number type) {
  if (type >= Number::f16)
    hip_cpu::cannot_model("an atomic minimum or maximum of real numbers in PTX");
  const bool is_signed = type == Number::s32 || type == Number::s64;
  const std::uint64_t sign = is_signed ? std::uint64_t{1} << (kernelcheck::bits_of(type) - 1) : 0;
  return (a ^ sign) < (b ^ sign);
}

std::uint64_t updated(std::uint64_t old, std::uint64_t operand, std::uint64_t replacement,
                      Update update, Number type) {
  switch (update) {
    case Update::load:
      return old;
    case Update::store:
    case Update::exchange:
      return operand;
    case Update::compare:
      return old == operand ? replacement : old;
    case Update::add:
      return sum_of(old, operand, type);
    case Update::min:
      return is_less(old, operand, type) ? old : operand;
    case Update::max:
      return is_less(old, operand, type) ? operand : old;
    case Update::bit_and:
      return old & operand;
    case Update::bit_or:
      return old | operand;
    case Update::bit_xor:
      return old ^ operand;
    case Update::increment:
      return old >= operand ? 0 : old + 1;
    case Update::decrement:
      return old == 0 || old > operand ? operand : old - 1;
  }
  return old;
}

bool acquires(Ordering order) {
  return order == Ordering::acquire || order == Ordering::both;
}
bool releases(Ordering order) {
  return order == Ordering::release || order == Ordering::both;
}

}  // namespace

extern "C" {

void kernelcheck_called_by_host() {
  kernelcheck_call(&run().context.sites.place(run().running.launch_line.site));
}

std::uint64_t kernelcheck_special(Special which) {
  if (which == Special::lane) return hip_cpu::own_lane();
  if (which == Special::warp)
    return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) / warpSize;
  if (which == Special::nanoseconds) return std::uint64_t(clock64());
  if (which == Special::dynamic_bytes) return run().running.launch->shared_bytes;
  const unsigned number = unsigned(which) - unsigned(Special::thread);
  const uint3 sides = std::array{threadIdx, blockDim, blockIdx, gridDim}[number / 3];
  return std::array{sides.x, sides.y, sides.z}[number % 3];
}

// A struct's padding may be unset when it is stored.
std::uint64_t kernelcheck_update(void* at, std::uint64_t operand, std::uint64_t replacement,
                                 Update update, Number type, Reach reach, Ordering order) {
  using hip_cpu::AtomicKind;
  if (update != Update::store ||
      (is_watched() &&
       kernelcheck_arguments[1].unset == checker::bits_of(kernelcheck::bits_of(type) / 8)))
    require_values(1, 3, Effect::atomic);
  constexpr AtomicKind kinds[] = {AtomicKind::load, AtomicKind::store, AtomicKind::exchange,
                                  AtomicKind::compare};
  const hip_cpu::Atomic how{
      update <= Update::compare ? kinds[unsigned(update)] : AtomicKind::update,
      hip_cpu::Scope(reach), acquires(order), releases(order)};
  const auto as = [&](auto zero) -> std::uint64_t {
    using Bits = decltype(zero);
    return hip_cpu::update(
        static_cast<Bits*>(at),
        [&](Bits old) { return Bits(updated(old, operand, replacement, update, type)); }, how);
  };
  const unsigned bits = kernelcheck::bits_of(type);
  return bits == 8    ? as(std::uint8_t{})
         : bits == 16 ? as(std::uint16_t{})
         : bits == 32 ? as(std::uint32_t{})
                      : as(std::uint64_t{});
}

void kernelcheck_scoped_fence(Reach reach, Ordering order) {
  hip_cpu::fence(hip_cpu::Scope(reach), acquires(order), releases(order));
}
void kernelcheck_sleep() {
  hip_cpu::yield();
}

std::uint32_t kernelcheck_active_lanes() {
  if (is_watched()) kernelcheck_arguments[0] = kernelcheck_arguments[1] = {};
  return std::uint32_t(hip_cpu::vote(hip_cpu::converged(0), true));
}
void kernelcheck_synchronise_lanes(std::uint32_t mask) {
  require_values(0, 1);
  hip_cpu::synchronise_lanes(lanes_named(mask));
}
std::uint32_t kernelcheck_shuffle(std::uint32_t mask, std::uint32_t value, std::uint32_t lane) {
  require_values(0, 1);
  return std::uint32_t(hip_cpu::shuffle_bits(lanes_named(mask), value, lane));
}
std::uint32_t kernelcheck_ballot(std::uint32_t mask, std::uint32_t yes) {
  require_values(0, 1);
  return std::uint32_t(hip_cpu::vote(lanes_named(mask), yes != 0));
}
std::uint32_t kernelcheck_match(std::uint32_t mask, std::uint64_t value) {
  require_values(0, 1);
  return std::uint32_t(hip_cpu::match(lanes_named(mask), value));
}
std::uint32_t kernelcheck_reduce(std::uint32_t mask, std::uint32_t value, Update update,
                                 Number type) {
  require_values(0, 1);
  return hip_cpu::reduce_lanes(lanes_named(mask).mask, value,
                               [&](std::uint32_t a, std::uint32_t b) {
                                 return std::uint32_t(updated(a, b, 0, update, type));
                               });
}
std::uint32_t kernelcheck_barrier(std::uint32_t yes) {
  return hip_cpu::barrier(yes != 0);
}

}  // extern "C"

}  // namespace checker::instructions
