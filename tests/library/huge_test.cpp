// Sizes at which 32-bit offsets wrap. These are filled and compared on the GPU, for speed.
#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include <dynamic_shared/transpose.hpp>

#include "on_device.hpp"
#include "support/device_buffer.hpp"
#include "support/released/kernel.hpp"

namespace {

template <typename T>
__device__ T value_at(std::size_t index) {
  return static_cast<T>(index % 251);
}

template <typename T>
__global__ void fill_matrix(T* in, std::size_t count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;
       i += std::size_t{gridDim.x} * blockDim.x)
    in[i] = value_at<T>(i);
}

template <typename T>
__global__ void compare(int* wrong, const T* out, Shape shape) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < shape.rows * shape.cols;
       i += std::size_t{gridDim.x} * blockDim.x) {
    if (out[i] != value_at<T>(i % shape.rows * shape.cols + i / shape.rows)) *wrong = 1;
  }
}

class Huge : public OnGpu {
 protected:
  template <typename T, typename Launch>
  void expect_exact(Shape shape, Launch launch) {
    std::size_t free = 0;
    std::size_t total = 0;
    HIP_CHECK(hipMemGetInfo(&free, &total));
    if (shape.elements() * sizeof(T) * 4 > total) {
      GTEST_SKIP() << shape.text() << " needs a larger GPU";
    }
    const DeviceBuffer<T> in(shape.elements());
    const OutputBuffer<T> out(shape.elements());
    const DeviceBuffer<int> wrong(std::vector<int>{0});
    hipLaunchKernelGGL(fill_matrix<T>, 4096, 256, 0, nullptr, in.data(), shape.elements());
    HIP_CHECK(hipGetLastError());
    launch(out.data(), in.data());
    hipLaunchKernelGGL(compare<T>, 4096, 256, 0, nullptr, wrong.data(), out.data(), shape);
    HIP_CHECK(hipGetLastError());
    EXPECT_EQ(copy_to_host(wrong.data(), 1)[0], 0) << shape.text();
    EXPECT_TRUE(out.guards_intact());
  }

  template <typename T>
  void expect_library_exact(Shape shape) {
    expect_exact<T>(shape, [&](T* out, const T* in) {
      HIP_CHECK(dynamic_shared::transpose(out, in, shape.rows, shape.cols));
    });
  }
};

// One test, so that a parallel ctest does not fill the GPU.
TEST_F(Huge, BeyondTwoToThe31And32) {
  constexpr std::size_t long_side = (std::size_t{1} << 32) + 3;
  expect_library_exact<float>({23171, 23171});
  for (const Shape shape : {Shape{46341, 46343},
                            {65537, 65539},
                            {65792, 65536},
                            {long_side, 2},
                            {2, long_side},
                            {128, 1 << 25}}) {
    expect_library_exact<std::uint8_t>(shape);
  }
  for (const Shape shape : {Shape{23171, 23171}, {46341, 46343}, {65537, 65539}}) {
    expect_exact<float>(shape, [&](float* out, const float* in) {
      launch_transpose(device, out, in, shape, padded_tile(64));
    });
  }
}

}  // namespace
