// One call of the library on random bytes, judged byte by byte against the CPU, gaps included.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <typeindex>
#include <vector>

#include <dynamic_shared/transpose.hpp>

#include "support/device_buffer.hpp"

// An element that may lie at an address its size does not divide.
template <typename Part, int count>
struct Packed {
  Part parts[count];
};

enum class Function { transpose, transpose_batched, swap_axes, transpose_in_place };

struct Placement {
  std::size_t ld, stride;  // In elements.
  std::size_t offset = 0;  // From the allocation's start, in alignof(T).
};

struct Trial {
  Function function;
  std::size_t batch, rows, cols, inner;
  Placement in, out;
  bool one_allocation = false;
  std::size_t guard_bytes = 0;  // After the output. With none, it is exactly sized.
  bool tuned_as_large = false;  // Gives a small job the tiles of a large one, and low bands.

  [[nodiscard]] std::string text() const {
    std::string text = "trial";
    for (const std::size_t number :
         {static_cast<std::size_t>(function), batch, rows, cols, inner, in.ld, in.stride, in.offset,
          out.ld, out.stride, out.offset, std::size_t{one_allocation}, guard_bytes,
          std::size_t{tuned_as_large}}) {
      text += " " + std::to_string(number);
    }
    return text;
  }
};

inline Trial dense_trial(Function function, std::size_t batch, std::size_t rows, std::size_t cols,
                         std::size_t inner = 1) {
  const std::size_t stride = rows * cols;
  const bool in_place = function == Function::transpose_in_place;
  return {function, batch, rows, cols, inner, {cols, stride}, {rows, stride}, in_place, 512};
}

template <typename T>
dynamic_shared::detail::Request request_for(const Trial& trial, T* out, const T* in) {
  return {{out, trial.out.ld, trial.out.stride},
          {in, trial.in.ld, trial.in.stride},
          trial.batch,
          trial.rows,
          trial.cols,
          trial.inner * sizeof(T),
          alignof(T)};
}

// Calls use(rule, job, tuning) with what the library makes of a trial.
template <typename T, typename Use>
auto with_job(const Trial& trial, T* out, const T* in, Use use) {
  namespace detail = dynamic_shared::detail;
  const auto with_rule = [&](auto rule) {
    return [&, rule](const auto& job) {
      detail::Tuning tuning = detail::tuning_for(job);
      if (trial.tuned_as_large) {
        tuning = detail::tuning_for(job.element_bytes(), 1 << 30, job.out.rows_start_on(128));
        tuning.bands = {20000, 100000};
      }
      return use(rule, job, tuning);
    };
  };
  const detail::Request request = request_for(trial, out, in);
  if (trial.function == Function::transpose_in_place) {
    return detail::with_job_for_one<T>(request, with_rule(detail::InPlace{}));
  }
  if (trial.function == Function::swap_axes) {
    return detail::with_job_for_many<T>(request, with_rule(detail::OutOfPlace<true>{}));
  }
  return detail::with_job_for_one<T>(request, with_rule(detail::OutOfPlace<true>{}));
}

template <typename T>
hipError_t call(const Trial& trial, T* out, const T* in, hipStream_t stream = nullptr) {
  namespace library = dynamic_shared;
  if (trial.function == Function::transpose_in_place) {
    return library::transpose_in_place(out, trial.out.ld, trial.rows, stream);
  }
  if (trial.function == Function::transpose) {
    return library::transpose(out, trial.out.ld, in, trial.in.ld, trial.rows, trial.cols, stream);
  }
  if (trial.function == Function::swap_axes) {
    return library::swap_axes(out, in, trial.batch, trial.rows, trial.cols, trial.inner, stream);
  }
  return library::transpose_batched(out, trial.out.ld, trial.out.stride, in, trial.in.ld,
                                    trial.in.stride, trial.batch, trial.rows, trial.cols, stream);
}

inline std::vector<unsigned char> random_bytes(std::size_t count, std::uint64_t state) {
  std::vector<unsigned char> bytes(count);
  for (unsigned char& byte : bytes) {
    state = state * 6364136223846793005 + 1442695040888963407;
    byte = static_cast<unsigned char>(state >> 56);
  }
  return bytes;
}

// Empty if there is none.
inline std::string first_wrong_byte(const DeviceBuffer<unsigned char>& d_out,
                                    const std::vector<unsigned char>& expected,
                                    const std::string& trial) {
  const auto got = copy_to_host(d_out.data(), expected.size());
  if (got == expected) return "";
  const auto wrong = std::mismatch(got.begin(), got.end(), expected.begin()).first;
  return "byte " + std::to_string(wrong - got.begin()) + " is wrong in " + trial;
}

// A trial's memory, before the call and as it should be after it.
class Memory {
 public:
  Memory(const Trial& trial, std::size_t type_bytes, std::size_t alignment)
      : in_start(trial.in.offset * alignment), out_start(trial.out.offset * alignment) {
    const std::size_t bytes = trial.inner * type_bytes;
    const auto from = [&](std::size_t i, std::size_t row, std::size_t col) {
      return in_start + (i * trial.in.stride + row * trial.in.ld + col) * bytes;
    };
    const auto to = [&](std::size_t i, std::size_t row, std::size_t col) {
      return out_start + (i * trial.out.stride + col * trial.out.ld + row) * bytes;
    };
    const std::size_t in_end = from(trial.batch - 1, trial.rows - 1, trial.cols - 1) + bytes;
    const std::size_t out_end = to(trial.batch - 1, trial.rows - 1, trial.cols - 1) + bytes;
    in = random_bytes(in_end, 1);
    out = trial.one_allocation ? random_bytes(std::max(in_end, out_end + trial.guard_bytes), 1)
                               : random_bytes(out_end + trial.guard_bytes, 2);
    expected = out;
    for (std::size_t i = 0; i < trial.batch; ++i) {
      for (std::size_t row = 0; row < trial.rows; ++row) {
        for (std::size_t col = 0; col < trial.cols; ++col) {
          std::memcpy(&expected[to(i, row, col)], &in[from(i, row, col)], bytes);
        }
      }
    }
  }

  std::size_t in_start, out_start;
  std::vector<unsigned char> in, out, expected;
};

// Tells the checker which bytes of an allocation a kernel may touch.
using Fence = void (*)(const void* start, std::size_t bytes);

// Judges launch(out, in) as the trial's call. Empty for a pass.
template <typename T, typename Launch>
std::string fault_in(const Trial& trial, Launch launch, Fence fence = nullptr) {
  const Memory memory(trial, sizeof(T), alignof(T));
  const DeviceBuffer<unsigned char> d_in(memory.in);
  const DeviceBuffer<unsigned char> d_out(memory.out);
  const unsigned char* const in = (trial.one_allocation ? d_out : d_in).data() + memory.in_start;
  if (fence != nullptr) fence(d_in.data() + memory.in_start, memory.in.size() - memory.in_start);
  HIP_CHECK(launch(reinterpret_cast<T*>(d_out.data() + memory.out_start),
                   reinterpret_cast<const T*>(in)));
  return first_wrong_byte(d_out, memory.expected, trial.text());
}

struct TrialResult {
  std::string fault;
  std::type_index plan = typeid(void);  // Tells which kernel ran.
  bool last_tile_is_only_halo = false;
};

template <typename T>
TrialResult run_trial(const Trial& trial, Fence fence = nullptr) {
  namespace detail = dynamic_shared::detail;
  TrialResult result;
  const auto note = [&](const auto& launch) {
    result.plan = typeid(launch.plan);
    using Plan = decltype(launch.plan);
    if constexpr (std::is_same_v<Plan, detail::GatherPlan> ||
                  std::is_same_v<Plan, detail::TurnPlan>) {
      const std::size_t height = launch.plan.tiling.height;
      result.last_tile_is_only_halo = (trial.rows - 1) % height + launch.plan.halo >= height;
    }
  };
  const auto launch = [&](T* out, const T* in) {
    return with_job(trial, out, in, [&](auto rule, const auto& job, const auto& tuning) {
      rule.choose(job, tuning, note);
      return trial.tuned_as_large ? detail::launch<decltype(rule)>(job, tuning, nullptr)
                                  : call(trial, out, in);
    });
  };
  result.fault = fault_in<T>(trial, launch, fence);
  return result;
}
