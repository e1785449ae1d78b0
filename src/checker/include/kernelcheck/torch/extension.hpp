// The rest of what a PyTorch extension uses: factories, the stream, and a binding that only builds.
#pragma once

#include <random>

#include <kernelcheck/arrays.hpp>
#include <kernelcheck/torch/tensor.hpp>

namespace at {

inline Tensor empty(IntArrayRef sizes, TensorOptions options = {}) {
  return Tensor(std::move(sizes), options);
}
inline Tensor full(IntArrayRef sizes, double value, TensorOptions options = {}) {
  return empty(std::move(sizes), options).fill_(value);
}
inline Tensor zeros(IntArrayRef sizes, TensorOptions options = {}) {
  return full(std::move(sizes), 0, options);
}
inline Tensor ones(IntArrayRef sizes, TensorOptions options = {}) {
  return full(std::move(sizes), 1, options);
}
inline Tensor rand(IntArrayRef sizes, TensorOptions options = {}) {
  return empty(std::move(sizes), options).fill_with([](int64_t /*i*/) {
    return 0x1p-32 * double(kernelcheck::random_bits());
  });
}
inline Tensor randn(IntArrayRef sizes, TensorOptions options = {}) {
  std::normal_distribution<double> normal;
  return empty(std::move(sizes), options).fill_with([&](int64_t /*i*/) {
    return normal(kernelcheck::random_bits);
  });
}
inline Tensor randint(int64_t first, int64_t end, IntArrayRef sizes, TensorOptions options = {}) {
  TORCH_CHECK(first < end);
  return empty(std::move(sizes), TensorOptions(kLong).merge_in(options))
      .fill_with([=](int64_t /*i*/) {
        return first + int64_t(kernelcheck::random_bits()) % (end - first);
      });
}
inline Tensor randint(int64_t end, IntArrayRef sizes, TensorOptions options = {}) {
  return randint(0, end, std::move(sizes), options);
}
inline Tensor arange(int64_t end, TensorOptions options = {}) {
  return empty(end, TensorOptions(kLong).merge_in(options)).fill_with([](int64_t i) { return i; });
}

#define KERNELCHECK_LIKE(name)                                                 \
  inline Tensor name##_like(const Tensor& other, TensorOptions options = {}) { \
    return name(other.sizes(), other.options().merge_in(options));             \
  }
KERNELCHECK_LIKE(empty)
KERNELCHECK_LIKE(zeros)
KERNELCHECK_LIKE(ones)
KERNELCHECK_LIKE(rand)
KERNELCHECK_LIKE(randn)
#undef KERNELCHECK_LIKE
inline Tensor full_like(const Tensor& other, double value, TensorOptions options = {}) {
  return empty_like(other, options).fill_(value);
}

inline Device device_of(const Tensor& tensor) {
  return tensor.device();
}

template <typename T>
using opmath_type = std::conditional_t<sizeof(T) == 2 && std::is_class_v<T>, float, T>;
template <typename T, bool on_gpu>
using acc_type = std::conditional_t<std::is_integral_v<T>, int64_t, opmath_type<T>>;

}  // namespace at

// The current stream is always the default one, as it is unless Python chooses another.
namespace c10::cuda {

struct CUDAStream {
  operator cudaStream_t() const { return nullptr; }
  [[nodiscard]] cudaStream_t stream() const { return nullptr; }
  void synchronize() const { C10_CUDA_CHECK(cudaStreamSynchronize(nullptr)); }
};
inline CUDAStream getCurrentCUDAStream(int /*device*/ = -1) {
  return {};
}
inline cudaDeviceProp* getCurrentDeviceProperties() {
  static cudaDeviceProp properties;
  C10_CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
  return &properties;
}
inline void synchronize() {
  C10_CUDA_CHECK(cudaDeviceSynchronize());
}
struct CUDAGuard {
  template <typename Device>
  explicit CUDAGuard(const Device& /*device*/) {}
};
using OptionalCUDAGuard = CUDAGuard;

}  // namespace c10::cuda

namespace pybind11 {

struct arg {
  explicit arg(const char* /*name*/) {}
  arg& none(bool /*allowed*/ = true) { return *this; }
  template <typename Value>
  arg& operator=(const Value& /*usual*/) {
    return *this;
  }
};
struct none {};
struct module_ {
  template <typename... Arguments>
  module_& def(const Arguments&... /*given*/) {
    return *this;
  }
  template <typename... Arguments>
  module_& impl(const Arguments&... /*given*/) {
    return *this;
  }
  const char*& doc() { return text; }
  const char* text;
};
using module = module_;

}  // namespace pybind11
namespace py = pybind11;

namespace torch {
using namespace at;
using Dtype = ScalarType;
using Library = pybind11::module_;
template <typename Function>
Function wrap_pybind_function(Function function) {
  return function;
}
}  // namespace torch

#define KERNELCHECK_BINDING_NUMBERED(number, m) \
  [[maybe_unused]] static void kernelcheck_binding_##number(pybind11::module_& m)
#define KERNELCHECK_BINDING(number, m) KERNELCHECK_BINDING_NUMBERED(number, m)
#define PYBIND11_MODULE(name, m) KERNELCHECK_BINDING(__COUNTER__, m)
#define TORCH_LIBRARY PYBIND11_MODULE
#define TORCH_LIBRARY_FRAGMENT PYBIND11_MODULE
#define TORCH_LIBRARY_IMPL(name, key, m) PYBIND11_MODULE(name, m)
#define TORCH_FN(function) (function)
