// One call of permute on random bytes, judged byte by byte against a plain loop.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <vector>

#include <dynamic_shared/transpose.hpp>

#include "trial.hpp"

struct PermuteTrial {
  std::vector<std::size_t> shape;
  std::vector<int> axes;
  std::size_t in_offset = 0, out_offset = 0;  // From the allocation's start, in alignof(T).
  bool tuned_as_large = false;  // Takes the lookup kernel, with large tiles and low bands.

  [[nodiscard]] int rank() const { return static_cast<int>(shape.size()); }
  [[nodiscard]] std::size_t size() const {
    return std::accumulate(shape.begin(), shape.end(), std::size_t{1}, std::multiplies<>());
  }

  [[nodiscard]] std::string text() const {
    std::string text = "shape";
    for (const std::size_t length : shape) text += " " + std::to_string(length);
    text += ", axes";
    for (const int axis : axes) text += " " + std::to_string(axis);
    return text + ", offsets " + std::to_string(in_offset) + " " + std::to_string(out_offset) +
           (tuned_as_large ? ", tuned as large" : "");
  }

  // Where the output's element `i` lies in the input.
  [[nodiscard]] std::size_t source(std::size_t i) const {
    std::size_t index[dynamic_shared::detail::most_axes];
    for (int k = rank() - 1; k >= 0; --k) {
      index[axes[k]] = i % shape[axes[k]];
      i /= shape[axes[k]];
    }
    std::size_t position = 0;
    for (int k = 0; k < rank(); ++k) position = position * shape[k] + index[k];
    return position;
  }
};

// Up to `most_size` elements. Axes are short or long, odd or round, and some have length 1.
inline PermuteTrial random_permutation(std::mt19937& random, std::size_t most_size) {
  PermuteTrial trial;
  const std::size_t rank = 2 + random() % (random() % 8 == 0 ? 31 : 7);
  const std::size_t bits = 64 - __builtin_clzll(most_size);
  for (std::size_t k = 0; k < rank; ++k) {
    const std::size_t most = std::size_t{2} << random() % std::min(bits, 1 + 3 * bits / rank);
    const std::size_t length = random() % 4 == 0 ? most : most / 2 + random() % (most / 2 + 1);
    trial.shape.push_back(std::min(length, most_size / trial.size()));
    std::swap(trial.shape[k], trial.shape[random() % (k + 1)]);
    trial.axes.insert(trial.axes.begin() + static_cast<int>(random() % (k + 1)),
                      static_cast<int>(k));
  }
  trial.in_offset = random() % 2 * (random() % 40);
  trial.out_offset = random() % 2 * (random() % 40);
  trial.tuned_as_large = random() % 2 == 0;
  return trial;
}

// Calls use(arrays, launch) with the lookup kernel's launch for a trial.
template <typename T, typename Use>
auto with_lookup(const PermuteTrial& trial, T* out, const T* in, Use use) {
  namespace detail = dynamic_shared::detail;
  const detail::Request copy{{out, 1, 0}, {in, trial.size(), 0}, 1, 1, trial.size(), sizeof(T),
                             alignof(T)};
  const detail::Permutation permutation(copy, trial.rank(), trial.shape.data(), trial.axes.data());
  return detail::with_job_for_many<T>(permutation.matrices, [&](const auto& job) {
    constexpr std::size_t unit = sizeof(*job.in.data);
    const auto arrays = permutation.matrices.job<unit, true>();
    detail::LookupTuning tuning{unit, trial.tuned_as_large ? 1 << 30 : permutation.size};
    if (trial.tuned_as_large) tuning.bands = {20000, 20000};
    return use(arrays, detail::plan_lookup(arrays, permutation, tuning));
  });
}

// Judges launch(out, in) as the trial's call. Empty for a pass.
template <typename T, typename Launch>
std::string fault_in(const PermuteTrial& trial, Launch launch, Fence fence = nullptr) {
  const std::size_t bytes = trial.size() * sizeof(T);
  const std::size_t in_start = trial.in_offset * alignof(T);
  const std::size_t out_start = trial.out_offset * alignof(T);
  const std::vector<unsigned char> in = random_bytes(in_start + bytes, 1);
  std::vector<unsigned char> expected = random_bytes(out_start + bytes + trial.in_offset, 2);
  const DeviceBuffer<unsigned char> d_in(in);
  const DeviceBuffer<unsigned char> d_out(expected);
  for (std::size_t i = 0, size = trial.size(); i < size; ++i) {
    std::memcpy(&expected[out_start + i * sizeof(T)], &in[in_start + trial.source(i) * sizeof(T)],
                sizeof(T));
  }
  if (fence != nullptr) fence(d_in.data() + in_start, bytes);
  HIP_CHECK(launch(reinterpret_cast<T*>(d_out.data() + out_start),
                   reinterpret_cast<const T*>(d_in.data() + in_start)));
  return first_wrong_byte(d_out, expected, trial.text());
}

// Which of the lookup kernel's paths some trials have taken.
struct Paths {
  int tall = 0, with_halo = 0, with_cuts = 0, with_batch = 0;
  int turned_if_bytes = 0;

  [[nodiscard]] int rarest() const {
    return std::min({tall, with_halo, with_cuts, with_batch, turned_if_bytes});
  }
};

template <typename T>
std::string run_trial(const PermuteTrial& trial, Paths& paths, Fence fence = nullptr) {
  const auto start = [&](const auto& arrays, const auto& launch) {
    paths.tall += launch.plan.box.tall;
    paths.with_halo += launch.plan.halo > 0;
    paths.with_cuts += launch.plan.cuts;
    paths.with_batch += launch.plan.box.batch.count > 1;
    paths.turned_if_bytes += sizeof(T) > 1 || launch.plan.turned;
    return launch.start(arrays, nullptr);
  };
  const auto launch = [&](T* out, const T* in) {
    if (trial.tuned_as_large) return with_lookup(trial, out, in, start);
    return dynamic_shared::permute(out, in, trial.rank(), trial.shape.data(), trial.axes.data());
  };
  return fault_in<T>(trial, launch, fence);
}
