// PyTorch's types of element, devices, options and checks, as far as a kernel's launcher uses them.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <iostream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace c10 {

using std::nullopt, std::optional;

struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <typename... Parts>
std::string str(const Parts&... parts) {
  std::ostringstream text;
  ((text << parts), ...);
  return text.str();
}

HIP_CPU_KERNEL_CODE_BEGIN
// Unlike CUDA's own, these compute as floats.
template <typename Own>
struct Narrow {
  Narrow() = default;
  Narrow(float value) : own(value) {}
  Narrow(Own value) : own(value) {}
  operator float() const { return own; }
  operator Own() const { return own; }
  Narrow& operator+=(float other) { return *this = float(own) + other; }
  Narrow& operator-=(float other) { return *this = float(own) - other; }
  Narrow& operator*=(float other) { return *this = float(own) * other; }
  Narrow& operator/=(float other) { return *this = float(own) / other; }
  Own own;
};
HIP_CPU_KERNEL_CODE_END
using Half = Narrow<__half>;
using BFloat16 = Narrow<__nv_bfloat16>;

#define KERNELCHECK_SCALAR_TYPES(X) \
  X(Byte, kUInt8, std::uint8_t)     \
  X(Char, kInt8, std::int8_t)       \
  X(Short, kInt16, std::int16_t)    \
  X(Int, kInt32, int)               \
  X(Long, kInt64, std::int64_t)     \
  X(Half, kFloat16, c10::Half)      \
  X(Float, kFloat32, float)         \
  X(Double, kFloat64, double) X(Bool, kBoolean, bool) X(BFloat16, kBrainFloat, c10::BFloat16)

#define KERNELCHECK_EACH(Name, other_name, T) Name,
enum class ScalarType { KERNELCHECK_SCALAR_TYPES(KERNELCHECK_EACH) };
#undef KERNELCHECK_EACH

template <ScalarType type>
struct CppTypeOf;
template <typename T>
struct CppTypeToScalarType;
#define KERNELCHECK_EACH(Name, other_name, T)                                   \
  inline constexpr ScalarType k##Name = ScalarType::Name, other_name = k##Name; \
  template <>                                                                   \
  struct CppTypeOf<k##Name> {                                                   \
    using type = T;                                                             \
  };                                                                            \
  template <>                                                                   \
  struct CppTypeToScalarType<T> : std::integral_constant<ScalarType, k##Name> {};
KERNELCHECK_SCALAR_TYPES(KERNELCHECK_EACH)
#undef KERNELCHECK_EACH

// Calls `visit` with an element of that type, and with its name.
template <typename Visit>
auto with_type(ScalarType type, Visit visit) {
#define KERNELCHECK_EACH(Name, other_name, T) \
  if (type == k##Name) return visit(typename CppTypeOf<k##Name>::type{}, #Name);
  KERNELCHECK_SCALAR_TYPES(KERNELCHECK_EACH)
#undef KERNELCHECK_EACH
  throw Error("no such type");
}

inline const char* toString(ScalarType type) {
  return with_type(type, [](auto /*element*/, const char* name) { return name; });
}
inline std::size_t elementSize(ScalarType type) {
  return with_type(type, [](auto element, const char* /*name*/) { return sizeof element; });
}
inline std::ostream& operator<<(std::ostream& stream, ScalarType type) {
  return stream << toString(type);
}

enum class DeviceType { CPU, CUDA };
inline constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;

class Device {
 public:
  Device(DeviceType type, int /*index*/ = 0) : type_(type) {}
  Device(const char* name) : type_(std::string(name) == "cpu" ? kCPU : kCUDA) {}
  [[nodiscard]] DeviceType type() const { return type_; }
  [[nodiscard]] int index() const { return is_cuda() ? 0 : -1; }
  [[nodiscard]] bool is_cuda() const { return type_ == kCUDA; }
  [[nodiscard]] bool is_cpu() const { return type_ == kCPU; }
  friend bool operator==(Device a, Device b) { return a.type_ == b.type_; }
  friend bool operator!=(Device a, Device b) { return a.type_ != b.type_; }
  friend std::ostream& operator<<(std::ostream& stream, Device device) {
    return stream << (device.is_cuda() ? "cuda:0" : "cpu");
  }

 private:
  DeviceType type_;
};

class TensorOptions {
 public:
  TensorOptions() = default;
  TensorOptions(ScalarType type) : type_(type) {}
  TensorOptions(Device device) : device_(device) {}
  TensorOptions(DeviceType device) : device_(device) {}

  [[nodiscard]] ScalarType dtype() const { return type_.value_or(kFloat); }
  [[nodiscard]] Device device() const { return device_.value_or(kCPU); }
  [[nodiscard]] TensorOptions dtype(ScalarType type) const { return merge_in(type); }
  [[nodiscard]] TensorOptions device(Device device, int /*index*/ = 0) const {
    return merge_in(device);
  }
  [[nodiscard]] TensorOptions requires_grad(bool /*wanted*/) const { return *this; }
  [[nodiscard]] TensorOptions merge_in(TensorOptions other) const {
    if (!other.type_) other.type_ = type_;
    if (!other.device_) other.device_ = device_;
    return other;
  }
  friend std::ostream& operator<<(std::ostream& stream, const TensorOptions& options) {
    return stream << "TensorOptions(dtype=" << options.dtype() << ", device=" << options.device()
                  << ")";
  }

 private:
  optional<ScalarType> type_;
  optional<Device> device_;
};
inline TensorOptions dtype(ScalarType type) {
  return type;
}
inline TensorOptions device(Device device) {
  return device;
}

struct IntArrayRef : std::vector<std::int64_t> {
  IntArrayRef() = default;
  IntArrayRef(std::initializer_list<std::int64_t> all) : vector(all) {}
  IntArrayRef(std::int64_t one) : vector{one} {}
  IntArrayRef(const vector& all) : vector(all) {}
  [[nodiscard]] vector vec() const { return *this; }
  friend std::ostream& operator<<(std::ostream& stream, const IntArrayRef& all) {
    stream << "[";
    for (const std::int64_t& one : all) stream << (&one == all.data() ? "" : ", ") << one;
    return stream << "]";
  }
};

}  // namespace c10

#define AT_ERROR(...) throw ::c10::Error(::c10::str(__VA_ARGS__))
#define TORCH_CHECK(condition, ...) \
  ((condition) ? void() : AT_ERROR("expected " #condition ". ", ##__VA_ARGS__))
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define C10_CUDA_CHECK(call)                                                                       \
  do {                                                                                             \
    if (const cudaError_t status_ = (call)) AT_ERROR("CUDA error: ", cudaGetErrorString(status_)); \
  } while (false)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())

#define AT_DISPATCH_CASE(which, ...)                         \
  case which: {                                              \
    using scalar_t = typename ::c10::CppTypeOf<which>::type; \
    return (__VA_ARGS__)();                                  \
  }
#define AT_DISPATCH_SWITCH(type, name, ...)                          \
  [&] {                                                              \
    switch (const ::c10::ScalarType type_ = (type)) {                \
      __VA_ARGS__                                                    \
      default:                                                       \
        AT_ERROR('"', name, "\" not implemented for '", type_, "'"); \
    }                                                                \
  }()
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)   \
  AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__)  \
  AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__)  \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__) \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) \
  AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)

#define AT_DISPATCH_FLOATING_TYPES(type, name, ...) \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__))
#define AT_DISPATCH_INTEGRAL_TYPES(type, name, ...) \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__))
#define AT_DISPATCH_ALL_TYPES(type, name, ...) \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES_AND(one, type, name, ...) \
  AT_DISPATCH_SWITCH(                                        \
      type, name, AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE(one, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES_AND2(one, two, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name,                                   \
                     AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)  \
                         AT_DISPATCH_CASE(one, __VA_ARGS__) AT_DISPATCH_CASE(two, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(type, name, ...) \
  AT_DISPATCH_FLOATING_TYPES_AND(::c10::kHalf, type, name, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(one, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name,                        \
                     AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE(one, __VA_ARGS__))
#define AT_DISPATCH_ALL_TYPES_AND2(one, two, type, name, ...)                                   \
  AT_DISPATCH_SWITCH(type, name,                                                                \
                     AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE(one, __VA_ARGS__) \
                         AT_DISPATCH_CASE(two, __VA_ARGS__))
