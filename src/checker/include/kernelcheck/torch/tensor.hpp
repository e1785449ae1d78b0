// A tensor: its sizes, strides, type and memory. It can be viewed and copied, but not computed
// with.
#pragma once

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <vector>

#include <kernelcheck/tally.hpp>
#include <kernelcheck/torch/types.hpp>

namespace at {

using namespace c10;
using std::int64_t;

template <typename T>
struct DefaultPtrTraits {};
template <typename T>
struct RestrictPtrTraits {};

template <typename T, std::size_t dimensions, template <typename> class Traits, typename Index>
struct GenericPackedTensorAccessor {
  __host__ __device__ Index size(int i) const { return sizes[i]; }
  __host__ __device__ Index stride(int i) const { return strides[i]; }
  __host__ __device__ T* data() const { return start; }
  __host__ __device__ decltype(auto) operator[](Index i) const {
    if constexpr (dimensions == 1) {
      return start[i * strides[0]];
    } else {
      GenericPackedTensorAccessor<T, dimensions - 1, Traits, Index> inner{start + i * strides[0]};
      for (std::size_t j = 1; j < dimensions; ++j)
        inner.sizes[j - 1] = sizes[j], inner.strides[j - 1] = strides[j];
      return GenericPackedTensorAccessor<T, dimensions - 1, Traits, Index>(inner);
    }
  }

  T* start;
  Index sizes[dimensions], strides[dimensions];
};
template <typename T, std::size_t dimensions, template <typename> class Traits = DefaultPtrTraits>
using PackedTensorAccessor32 = GenericPackedTensorAccessor<T, dimensions, Traits, std::int32_t>;
template <typename T, std::size_t dimensions, template <typename> class Traits = DefaultPtrTraits>
using PackedTensorAccessor64 = GenericPackedTensorAccessor<T, dimensions, Traits, int64_t>;

// clang-format off
#define KERNELCHECK_TENSOR_ARITHMETIC(X) \
  X(abs) X(add) X(add_) X(all) X(allclose) X(argmax) X(bmm) X(cat) \
  X(cumsum) X(div) X(div_) X(equal) X(exp) X(log) X(matmul) X(max) \
  X(mean) X(min) X(mm) X(mul) X(mul_) X(pow) X(relu) X(sigmoid) \
  X(softmax) X(sqrt) X(stack) X(sub) X(sum) X(tanh)
// clang-format on

class Tensor {
 public:
  Tensor() = default;

  // Its elements have no values yet.
  explicit Tensor(IntArrayRef sizes, TensorOptions options)
      : sizes_(std::move(sizes)),
        strides_(dense_strides(sizes_)),
        options_(options.dtype(options.dtype()).device(options.device())) {
    TORCH_CHECK(std::none_of(sizes_.begin(), sizes_.end(), [](int64_t size) { return size < 0; }),
                "A size is negative: ", sizes_);
    if (is_cuda()) {
      static std::deque<std::string> names;
      kernelcheck::name_next_allocation(
          names.emplace_back(str(dtype(), " tensor ", sizes_)).c_str());
      C10_CUDA_CHECK(cudaMalloc(&start_, nbytes()));
      memory_.reset(start_, [](char* start) { cudaFreeAsync(start, nullptr); });
    } else {
      memory_.reset(start_ = new char[nbytes()], std::default_delete<char[]>());
    }
  }

  bool defined() const { return memory_.use_count() > 0; }
  int64_t dim() const { return int64_t(sizes_.size()); }
  int64_t ndimension() const { return dim(); }
  const IntArrayRef& sizes() const { return sizes_; }
  const IntArrayRef& strides() const { return strides_; }
  int64_t size(int64_t i) const { return sizes_[wrapped(i)]; }
  int64_t stride(int64_t i) const { return strides_[wrapped(i)]; }
  int64_t numel() const {
    return std::accumulate(sizes_.begin(), sizes_.end(), int64_t{1}, std::multiplies<>());
  }
  int64_t element_size() const { return int64_t(elementSize(dtype())); }
  std::size_t nbytes() const { return numel() * element_size(); }
  bool is_contiguous() const { return run_length() == numel(); }

  TensorOptions options() const { return options_; }
  ScalarType dtype() const { return options_.dtype(); }
  ScalarType scalar_type() const { return dtype(); }
  Device device() const { return options_.device(); }
  int get_device() const { return device().index(); }
  bool is_cuda() const { return device().is_cuda(); }
  bool is_cpu() const { return device().is_cpu(); }

  // Older extensions ask it for both the device and the type.
  struct Type : Device {
    operator ScalarType() const { return element; }
    ScalarType scalarType() const { return element; }
    ScalarType element;
  };
  Type type() const { return {device(), dtype()}; }

  template <typename T = void>
  T* data_ptr() const {
    if constexpr (!std::is_void_v<T>) {
      constexpr ScalarType wanted = CppTypeToScalarType<std::remove_const_t<T>>::value;
      if (dtype() != wanted) AT_ERROR("expected scalar type ", wanted, " but found ", dtype());
    }
    return reinterpret_cast<T*>(start_);
  }
  template <typename T = void>
  T* mutable_data_ptr() const {
    return data_ptr<T>();
  }
  template <typename T = void>
  const T* const_data_ptr() const {
    return data_ptr<T>();
  }
  template <typename T>
  T* data() const {
    return data_ptr<T>();
  }

  template <typename T, std::size_t dimensions, template <typename> class Traits = DefaultPtrTraits,
            typename Index = int64_t>
  auto packed_accessor64() const {
    TORCH_CHECK(dim() == dimensions, "The tensor has ", dim(), " dimensions");
    GenericPackedTensorAccessor<T, dimensions, Traits, Index> made{data_ptr<T>()};
    std::copy(sizes_.begin(), sizes_.end(), made.sizes);
    std::copy(strides_.begin(), strides_.end(), made.strides);
    return made;
  }
  template <typename T, std::size_t dimensions, template <typename> class Traits = DefaultPtrTraits>
  auto packed_accessor32() const {
    return packed_accessor64<T, dimensions, Traits, std::int32_t>();
  }

  // Views, which share its memory.
  Tensor view(IntArrayRef sizes) const {
    if (!is_contiguous()) hip_cpu::cannot_model("a view of a tensor that is not contiguous");
    Tensor made = *this;
    made.sizes_ = std::move(sizes);
    const int64_t given = made.numel();
    if (given < 0)
      std::replace(made.sizes_.begin(), made.sizes_.end(), int64_t{-1}, numel() / -given);
    TORCH_CHECK(made.numel() == numel(), "The shape ", made.sizes_, " does not fit ", numel(),
                " elements");
    made.strides_ = dense_strides(made.sizes_);
    return made;
  }
  Tensor reshape(IntArrayRef sizes) const { return contiguous().view(std::move(sizes)); }
  Tensor flatten() const { return reshape(-1); }
  Tensor permute(const IntArrayRef& order) const {
    TORCH_CHECK(int64_t(order.size()) == dim());
    Tensor made = *this;
    for (int64_t i = 0; i < dim(); ++i)
      made.sizes_[i] = size(order[i]), made.strides_[i] = stride(order[i]);
    return made;
  }
  Tensor transpose(int64_t a, int64_t b) const {
    std::vector<int64_t> order(dim());
    std::iota(order.begin(), order.end(), 0);
    std::swap(order[wrapped(a)], order[wrapped(b)]);
    return permute(order);
  }
  Tensor t() const { return transpose(0, -1); }
  Tensor narrow(int64_t i, int64_t first, int64_t count) const {
    TORCH_CHECK(first >= 0 && count >= 0 && first + count <= size(i));
    Tensor made = *this;
    made.start_ += first * stride(i) * element_size();
    made.sizes_[wrapped(i)] = count;
    return made;
  }
  Tensor select(int64_t i, int64_t index) const {
    Tensor made = narrow(i, index < 0 ? index + size(i) : index, 1);
    for (IntArrayRef* const list : {&made.sizes_, &made.strides_})
      list->erase(list->begin() + wrapped(i));
    return made;
  }
  Tensor operator[](int64_t index) const { return select(0, index); }
  Tensor unsqueeze(int64_t i) const {
    if (i < 0) i += dim() + 1;
    Tensor made = *this;
    made.strides_.insert(made.strides_.begin() + i, i == dim() ? 1 : size(i) * stride(i));
    made.sizes_.insert(made.sizes_.begin() + i, 1);
    return made;
  }

  // Copies, which are always contiguous.
  Tensor clone() const { return new_empty(sizes_).copy_(*this); }
  Tensor contiguous() const { return is_contiguous() ? *this : clone(); }
  Tensor to(TensorOptions other) const {
    other = options_.merge_in(other);
    return other.dtype() == dtype() && other.device() == device()
               ? *this
               : Tensor(sizes_, other).copy_(*this);
  }
  Tensor cuda() const { return to(kCUDA); }
  Tensor cpu() const { return to(kCPU); }
  Tensor new_empty(IntArrayRef sizes, TensorOptions other = {}) const {
    return Tensor(std::move(sizes), options_.merge_in(other));
  }
  Tensor new_zeros(IntArrayRef sizes, TensorOptions other = {}) const {
    return new_empty(std::move(sizes), other).zero_();
  }

  const Tensor& copy_(const Tensor& from) const {
    if (sizes_ != from.sizes_) hip_cpu::cannot_model("a copy between tensors of different sizes");
    std::vector<char> bytes(from.nbytes());
    from.exchange(bytes.data(), false);
    if (dtype() == from.dtype()) return exchange(bytes.data(), true), *this;
    return with_type(from.dtype(), [&](auto element, const char* /*name*/) {
      return &fill_with(
          [&](int64_t i) { return double(reinterpret_cast<decltype(element)*>(bytes.data())[i]); });
    })[0];
  }
  const Tensor& fill_(double value) const {
    return fill_with([=](int64_t /*i*/) { return value; });
  }
  const Tensor& zero_() const { return fill_(0); }

  template <typename ValueAt>
  const Tensor& fill_with(ValueAt value_at) const {
    std::vector<char> bytes(nbytes());
    with_type(dtype(), [&](auto element, const char* /*name*/) {
      using T = decltype(element);
      for (int64_t i = 0, count = numel(); i < count; ++i)
        reinterpret_cast<T*>(bytes.data())[i] = T(value_at(i));
    });
    return exchange(bytes.data(), true), *this;
  }

  template <typename T>
  T item() const {
    TORCH_CHECK(numel() == 1);
    return T(*to(TensorOptions(kDouble).device(kCPU)).template data_ptr<double>());
  }

#define KERNELCHECK_REFUSE(name)                                \
  template <typename... Arguments>                              \
  Tensor name(const Arguments&... /*given*/) const {            \
    hip_cpu::cannot_model("arithmetic on tensors (" #name ")"); \
  }
  KERNELCHECK_TENSOR_ARITHMETIC(KERNELCHECK_REFUSE)
#undef KERNELCHECK_REFUSE

 private:
  static IntArrayRef dense_strides(IntArrayRef sizes) {
    int64_t next = 1;
    for (auto size = sizes.rbegin(); size != sizes.rend(); ++size)
      next *= std::exchange(*size, +next);
    return sizes;
  }

  std::size_t wrapped(int64_t i) const {
    TORCH_CHECK(i >= -dim() && i < dim(), "Dimension ", i, " is out of range for the sizes ",
                sizes_);
    return i < 0 ? i + dim() : i;
  }

  // How many elements in a row have no gap between them.
  int64_t run_length() const {
    int64_t length = 1;
    for (int64_t i = dim() - 1; i >= 0 && (sizes_[i] <= 1 || strides_[i] == length); --i)
      length *= sizes_[i];
    return length;
  }

  // Copies its elements to or from a dense list in host memory.
  void exchange(char* list, bool takes) const {
    const int64_t length = run_length(), bytes = element_size();
    for (int64_t first = 0, count = numel(); first < count; first += length) {
      char* own = start_;
      for (int64_t i = dim() - 1, rest = first; i >= 0; rest /= sizes_[i--])
        own += rest % sizes_[i] * strides_[i] * bytes;
      char* const other = list + first * bytes;
      C10_CUDA_CHECK(
          cudaMemcpy(takes ? own : other, takes ? other : own, length * bytes, cudaMemcpyDefault));
    }
  }

  std::shared_ptr<char> memory_;
  char* start_ = nullptr;
  IntArrayRef sizes_, strides_;
  TensorOptions options_;
};

#define KERNELCHECK_REFUSE(name)                                     \
  template <typename... Arguments>                                   \
  Tensor name(const Tensor& tensor, const Arguments&... /*given*/) { \
    return tensor.name();                                            \
  }
KERNELCHECK_TENSOR_ARITHMETIC(KERNELCHECK_REFUSE)
#undef KERNELCHECK_REFUSE

#define KERNELCHECK_REFUSE(sign)                                                                 \
  template <typename A, typename B,                                                              \
            typename = std::enable_if_t<std::is_same_v<A, Tensor> || std::is_same_v<B, Tensor>>> \
  Tensor operator sign(const A& /*a*/, const B& /*b*/) {                                         \
    hip_cpu::cannot_model("arithmetic on tensors (" #sign ")");                                  \
  }
KERNELCHECK_REFUSE(+)
KERNELCHECK_REFUSE(-)
KERNELCHECK_REFUSE(*)
KERNELCHECK_REFUSE(/)
KERNELCHECK_REFUSE(+=)
KERNELCHECK_REFUSE(*=)
#undef KERNELCHECK_REFUSE

}  // namespace at
