// A call's arguments: whether they are valid, and the job that they become.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "job.hpp"
#include "overlap.hpp"
#include "vector.hpp"

namespace dynamic_shared::detail {

// A product that overflows sticks at SIZE_MAX, which no valid size reaches.
inline std::size_t times(std::size_t a, std::size_t b) {
  std::size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

struct Operand {
  const void* data;
  std::size_t ld, stride;  // In elements.

  [[nodiscard]] std::uintptr_t address() const { return reinterpret_cast<std::uintptr_t>(data); }
};

struct Request {
  Operand out, in;
  std::size_t batch, rows, cols;
  std::size_t element_bytes, alignment;

  [[nodiscard]] bool empty() const {
    return batch == 0 || rows == 0 || cols == 0 || element_bytes == 0;
  }

  [[nodiscard]] bool valid(bool in_place) const {
    const Footprint written = footprint(out, cols, rows);
    const Footprint read = footprint(in, rows, cols);
    return in.ld >= cols && out.ld >= rows && can_exist(written) && can_exist(read) &&
           !matrices_overlap(written) && (in_place || !overlap(written, read));
  }

  // The widest unit that every element is made of, wherever it lies.
  [[nodiscard]] std::size_t unit_bytes() const {
    return power_of_two_in(out.address() | in.address() | element_bytes, vector_bytes);
  }

  // For a valid request, and a unit no wider than unit_bytes().
  template <std::size_t bytes, bool split>
  [[nodiscard]] auto job() const {
    using Unit = std::tuple_element_t<
        __builtin_ctz(bytes),
        std::tuple<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t, __uint128_t>>;
    const auto count = [](std::size_t number) { return static_cast<std::int64_t>(number); };
    const std::int64_t parts = count(element_bytes / bytes);
    // A distance that is never stepped over may be anything, and must not sway the planners.
    const auto matrices = [&](auto* data, Operand operand, std::size_t height, std::size_t width) {
      return Matrices<std::remove_pointer_t<decltype(data)>>{
          data, count(height > 1 ? operand.ld : width) * parts,
          count(batch > 1 ? operand.stride : 0) * parts};
    };
    const auto to = matrices(static_cast<Unit*>(const_cast<void*>(out.data)), out, cols, rows);
    const auto from = matrices(static_cast<const Unit*>(in.data), in, rows, cols);
    const bool interleaved = spans_meet(footprint(out, cols, rows), footprint(in, rows, cols));
    return Job<Unit, split>{to, from, count(batch), count(rows), count(cols), parts, interleaved};
  }

 private:
  [[nodiscard]] Footprint footprint(Operand operand, std::size_t height, std::size_t width) const {
    return {operand.address(),
            {Axis{batch - 1, batch > 1 ? times(operand.stride, element_bytes) : 0},
             Axis{height - 1, times(operand.ld, element_bytes)},
             Axis{times(width, element_bytes) - 1, 1}}};
  }

  [[nodiscard]] bool can_exist(const Footprint& bytes) const {
    if (bytes.start == 0 || bytes.start % alignment != 0) return false;
    std::size_t room = std::min<std::size_t>(PTRDIFF_MAX, UINTPTR_MAX - bytes.start);
    for (const Axis axis : bytes.axes) {
      const std::size_t reach = times(axis.last, axis.step);
      if (reach >= room || axis.step > PTRDIFF_MAX) return false;
      room -= reach;
    }
    return true;
  }
};

// These two call use(job), and differ in how many kernels the caller has to compile.

// For elements that are one T: the widest unit that T's size allows, or else its alignment.
template <typename T, typename Use>
auto with_job_for_one(const Request& request, Use use) {
  constexpr std::size_t widest = power_of_two_in(sizeof(T), vector_bytes);
  constexpr std::size_t narrowest = power_of_two_in(alignof(T), vector_bytes);
  if constexpr (narrowest < widest) {
    if (request.unit_bytes() < widest) return use(request.job<narrowest, true>());
  }
  return use(request.job<widest, widest != sizeof(T)>());
}

// For elements of any number of T: the widest unit of all.
template <typename T, std::size_t bytes = vector_bytes, typename Use>
auto with_job_for_many(const Request& request, Use use) {
  if constexpr (bytes > alignof(T)) {
    if (request.unit_bytes() < bytes) return with_job_for_many<T, bytes / 2>(request, use);
  }
  if constexpr (bytes % sizeof(T) == 0) {
    if (request.element_bytes == bytes) return use(request.job<bytes, false>());
  }
  return use(request.job<bytes, true>());
}

}  // namespace dynamic_shared::detail
