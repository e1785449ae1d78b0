// Templates, lambdas and classes, and what crosses between the host's side and the device's.
#include <algorithm>
#include <array>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>

#include "sound.hpp"

template <typename T>
concept Number = std::is_arithmetic_v<T>;

template <Number T, int... steps>
requires(sizeof...(steps) > 0) __global__ void fold_steps(T* out) {
  T parts[]{T(steps)...}, sum;
  if constexpr (requires { sum % 2; }) {
    sum = (steps + ...);
  } else {
    sum = 0;
  }
  *out = sum + parts[0];
}
HOST_PROGRAM(concepts_and_folds) {
  fold_steps<int, 1, 2, 3><<<1, 1>>>(data);
  WAIT();
  assert(*data == 7);
}

template <typename Function>
__global__ void for_each_thread(Function function) {
  function(threadIdx.x);
}
HOST_PROGRAM(lambdas_from_the_host) {
  const int offset = 3;
  const short table[2] = {10, 20};
  const auto on_the_host = [&] { return data[1]; };
  for_each_thread<<<1, 2>>>([=] __device__(int i) { data[i] = table[i] + offset; });
  const auto on_both = [data] __host__ __device__(int i) { data[i] *= 2; };
  for_each_thread<<<1, 2>>>(on_both);
  WAIT();
  on_both(1);
  assert(data[0] == 26 && on_the_host() == 92);
}

struct Scaler {
  int factor;
  void apply(int* data) const {
    for_each_thread<<<1, 2>>>([*this, data] __device__(int i) { data[i] = factor; });
  }
};
HOST_PROGRAM(lambda_copies_its_object) {
  Scaler{7}.apply(data);
  WAIT();
  assert(data[1] == 7);
}

PROGRAM(lambdas_in_a_kernel, 1, 4) {
  __shared__ int cells[4];
  int own[2] = {1, 2}, later;
  auto counter = [own, count = 0]() mutable noexcept -> int { return own[0] += ++count; };
  const auto factorial = [](auto self, int n) -> int { return n < 2 ? 1 : n * self(self, n - 1); };
  const auto publish = [&]<typename T>(T value) {
    cells[threadIdx.x] = later = value;
    __syncthreads();
  };
  counter();
  publish(counter() + factorial(factorial, 3));
  assert(cells[3 - threadIdx.x] == 10 && later == 10 && own[0] == 1);
}

constexpr __host__ __device__ int primes_below(int limit) {
  bool crossed[32] = {};
  int count;
  count = 0;
  for (int n = 2; n < limit; ++n) {
    if (crossed[n]) continue;
    ++count;
    for (int multiple = n; multiple < limit; multiple += n) crossed[multiple] = true;
  }
  return count;
}
PROGRAM(constexpr_at_both_times, 1, 2) {
  constexpr auto square = [](int n) {
    int rows[1];
    rows[0] = 0;
    for (int i = 0; i < n; ++i) rows[0] += n;
    return rows[0];
  };
  __shared__ int cells[primes_below(12)];
  static_assert(sizeof cells == 20 && square(3) == 9);
  cells[threadIdx.x] = primes_below(12 + threadIdx.x * 2);
  assert(cells[threadIdx.x] == 5 + threadIdx.x);
}

struct Shape {
  __device__ virtual int area() const = 0;
  __device__ virtual ~Shape() {}
};
struct Square final : Shape {
  int side;
  __device__ explicit Square(int length) : side{length} {}
  __device__ int area() const override { return side * side; }
};
PROGRAM(virtual_functions, 1, 2) {
  const Square local(2);
  const Shape* const shapes[] = {&local, new Square(3)};
  assert(shapes[0]->area() + shapes[1]->area() == 13);
  delete shapes[1];
}

template <typename T, int size>
struct Vector {
  T parts[size];
  __host__ __device__ T& operator[](int i) { return parts[i]; }
  __device__ T* begin() { return parts; }
  __device__ T* end() { return parts + size; }
  friend __device__ Vector operator+(Vector a, Vector b) {
    Vector sum;
    for (int i = 0; i < size; ++i) sum[i] = a[i] + b[i];
    return sum;
  }
};
PROGRAM(operators_and_ranges, 1, 2) {
  Vector<Vector<int, 2>, 2> matrix{{{{1, 2}}, {{3, 4}}}};
  int total = 0;
  for (const int part : matrix[0] + matrix[1]) total += part;
  for (const int extra : {10, 20}) total += extra;
  assert(total == 40);
}

template <typename T>
struct DynamicShared {
  __device__ operator T*() const {
    extern __shared__ __align__(8) unsigned char bytes[];
    return reinterpret_cast<T*>(bytes);
  }
};
template <typename T>
__global__ void __launch_bounds__(std::is_same_v<T, double> ? 64 : 128) mirror(int* out) {
  T* const cells = DynamicShared<T>();
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] += cells[blockDim.x - 1 - threadIdx.x];
}
template <>
__global__ void mirror<void>(int* out) {
  out[threadIdx.x] += 100;
}
template __global__ void mirror<short>(int*);
HOST_PROGRAM(specialised_and_instantiated_kernels) {
  for (const auto kernel : {mirror<short>, mirror<double>, mirror<void>}) {
    kernel<<<1, 8, 64>>>(data);
  }
  WAIT();
  assert(data[0] == 114);
}

__global__ void overloaded(int* out, int value) {
  out[0] = value;
}
__global__ void overloaded(int* out, double) {
  out[1] = 2;
}
extern "C" __global__ void unmangled(int* __restrict__ out) {
  out[2] = 3;
}
template <typename... Values>
static __global__ void add_all(int* out, Values... values) {
  out[3] = (0 + ... + values);
}
HOST_PROGRAM(overloads_linkage_and_packs) {
  overloaded<<<1, 1>>>(data, 'a' - 96);
  overloaded<<<1, 1>>>(data, 1.F);
  unmangled<<<1, 1>>>(data);
  add_all<<<1, 1>>>(data, 1, short{1}, 2L);
  WAIT();
  assert(data[0] == 1 && data[1] == 2 && data[2] == 3 && data[3] == 4);
}

struct Settings {
  char tag;
  double weights[3];
  int* out;
};
__global__ void change_a_copy(Settings own, const __grid_constant__ Settings common) {
  own.weights[1] += threadIdx.x;
  own.out[threadIdx.x] = own.weights[1] + common.weights[threadIdx.x];
}
HOST_PROGRAM(each_thread_has_its_own_arguments) {
  const Settings settings{'a', {1, 2, 3}, data};
  change_a_copy<<<1, 3>>>(settings, settings);
  WAIT();
  assert(data[0] == 3 && data[2] == 7);
}

template <typename T>
struct Sided {
  static __host__ __device__ T which() {
#ifdef __CUDA_ARCH__
    return threadIdx.x + 1;
#else
    return std::vector<T>(7).size();
#endif
  }
};
HOST_PROGRAM(inline_function_with_two_bodies) {
  for_each_thread<<<1, 2>>>([data] __device__(int i) { data[i] = Sided<int>::which(); });
  WAIT();
  assert(data[1] == 2 && Sided<int>::which() == 7);
}

int constructions = 0;
struct BeforeMain {
  int* data = nullptr;
  BeforeMain() {
    ++constructions;
    assert(cudaMallocManaged(&data, sizeof *data) == cudaSuccess);
  }
} before_main;
HOST_PROGRAM(host_globals_are_built_once) {
  overloaded<<<1, 1>>>(before_main.data, 5);
  WAIT();
  assert(constructions == 1 && *before_main.data == 5);
  assert(cudaFree(before_main.data) == cudaSuccess);
}

using Operation = int (*)(int);
__device__ int negate(int value) {
  return -value;
}
__device__ Operation chosen = negate;
__global__ void apply(int* out, Operation operation) {
  *out = operation(4);
}
HOST_PROGRAM(device_function_pointer_through_the_host) {
  Operation operation = nullptr;
  assert(cudaMemcpyFromSymbol(&operation, chosen, sizeof operation) == cudaSuccess);
  apply<<<1, 1>>>(data, operation);
  WAIT();
  assert(*data == -4);
}

PROGRAM(constexpr_parts_of_the_standard_library, 1, 2) {
  std::array<int, 3> values;
  for (int i = 0; i < 3; ++i) values[i] = i + threadIdx.x;
  const auto [low, high] = std::pair(values.front(), std::max(values[1], values[2]));
  assert(high - std::move(low) == 2 && std::clamp(9, 0, 4) == 4);
}

struct Counted {
  int* count;
  __device__ explicit Counted(int* counter) : count(counter) { ++*count; }
  __device__ Counted(const Counted& other) : Counted(other.count) {}
  __device__ ~Counted() { --*count; }
};
PROGRAM(objects_end_with_their_scope, 1, 2) {
  int alive = 0;
  for (int round = 0; round < 2; ++round) {
    const Counted several[2] = {Counted(&alive), Counted(&alive)};
    const Counted& extended = Counted(several[0]);
    assert(*extended.count == 3);
  }
  assert(alive == 0);
}

HOST_PROGRAM(host_algorithms_on_managed_memory) {
  for_each_thread<<<1, 32>>>([data] __device__(int i) { data[i] = 31 - i; });
  try {
    WAIT();
    std::sort(data, data + 32);
    throw std::make_unique<std::vector<int>>(data, data + 32);
  } catch (const std::unique_ptr<std::vector<int>>& sorted) {
    assert(sorted->back() == 31);
  }
}

HOST_PROGRAM(launches_through_the_runtime) {
  const void* const untyped = reinterpret_cast<const void*>(unmangled);
  void* arguments[] = {&data};
  assert(cudaLaunchKernel(untyped, dim3(1), dim3(1), arguments, 0, nullptr) == cudaSuccess);
  cudaLaunchConfig_t configuration = {};
  configuration.gridDim = configuration.blockDim = dim3(1);
  assert(cudaLaunchKernelEx(&configuration, add_all<int, int>, data, 4, 5) == cudaSuccess);
  WAIT();
  assert(data[2] == 3 && data[3] == 9);
}
