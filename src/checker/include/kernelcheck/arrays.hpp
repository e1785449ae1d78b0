// Arrays in device memory, for the statements of --call. They last until the program ends.
#pragma once

#include <hip/hip_runtime.h>

#include <memory>
#include <random>
#include <type_traits>
#include <vector>

#include <kernelcheck/tally.hpp>

namespace kernelcheck {

inline std::mt19937 random_bits;  // The same in every run.
inline std::vector<std::shared_ptr<void>> arrays;

template <typename T>
T* empty(std::size_t count) {
  static std::deque<std::string> names;
  name_next_allocation(names.emplace_back("array " + std::to_string(arrays.size() + 1)).c_str());
  T* array = nullptr;
  if (hipMalloc(&array, count * sizeof(T)) != hipSuccess) throw std::bad_alloc();
  arrays.emplace_back(array, hipFree);
  return array;
}

template <typename T>
T* array_of(const std::vector<T>& values) {
  T* const array = empty<T>(values.size());
  if (hipMemcpy(array, values.data(), values.size() * sizeof(T), hipMemcpyHostToDevice) !=
      hipSuccess)
    throw std::bad_alloc();
  return array;
}

template <typename T>
T* zeros(std::size_t count) {
  T* const array = empty<T>(count);
  if (hipMemset(array, 0, count * sizeof(T)) != hipSuccess) throw std::bad_alloc();
  return array;
}

// From 0 up to, and not including, `end`.
template <typename T>
T* random(std::size_t count, double end = std::is_integral_v<T> ? 100 : 1) {
  std::vector<T> values(count);
  for (T& value : values) value = T(end * 0x1p-32 * double(random_bits()));
  return array_of(values);
}

}  // namespace kernelcheck
