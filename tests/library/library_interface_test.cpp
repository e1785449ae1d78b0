// What the library refuses, and how it behaves towards streams, graphs and host threads.
#include <gtest/gtest.h>

#include <cstdint>
#include <future>
#include <string>
#include <vector>

#include "on_device.hpp"
#include "trial.hpp"

namespace {

using dynamic_shared::transpose;
using Interface = OnDevice;

TEST_F(Interface, EmptyMatricesSucceedEvenWithNullPointers) {
  for (const Shape shape : {Shape{0, 5}, {5, 0}, {0, 0}}) {
    EXPECT_EQ(transpose<float>(nullptr, nullptr, shape.rows, shape.cols), hipSuccess);
  }
}

TEST_F(Interface, BadArgumentsAreRefusedWithNothingWritten) {
  const std::vector<float> before = numbered_matrix({1, 100});
  const DeviceBuffer<float> memory(before);
  float* const in = memory.data();
  float* const out = in + 50;
  constexpr std::size_t huge = std::size_t{1} << 32;
  const std::vector<hipError_t> results{
      transpose<float>(nullptr, in, 3, 4),
      transpose<float>(out, nullptr, 3, 4),
      transpose(in, in, 3, 3),
      transpose(in + 11, in, 3, 4),
      transpose(in, in + 11, 3, 4),
      transpose(out, 2, in, 4, 3, 4),
      transpose(out, 3, in, 3, 3, 4),
      transpose(out, in, huge, huge),
      transpose(out, in, SIZE_MAX, 1),
      transpose(out, SIZE_MAX / 2, in, 4, 3, 4),
      transpose(out, 3, in, SIZE_MAX / 8, 3, 4),
      transpose(reinterpret_cast<float*>(reinterpret_cast<char*>(out) + 1), in, 3, 4)};
  EXPECT_EQ(results, std::vector<hipError_t>(results.size(), hipErrorInvalidValue));
  EXPECT_EQ(copy_to_host(in, 100), before);
}

TEST_F(Interface, MatricesMayTouch) {
  const DeviceBuffer<int> memory(std::vector<int>{1, 2, 3, 4, 5, 6, 0, 0, 0, 0, 0, 0});
  ASSERT_EQ(transpose(memory.data() + 6, memory.data(), 2, 3), hipSuccess);
  EXPECT_EQ(copy_to_host(memory.data() + 6, 6), (std::vector<int>{1, 4, 2, 5, 3, 6}));
}

TEST_F(Interface, NanPayloadsSurvive) {
  const DeviceBuffer<std::uint32_t> in(
      std::vector<std::uint32_t>{0x7F800001, 0xFFC12345, 0x80000000, 1});
  const DeviceBuffer<std::uint32_t> out(4);
  ASSERT_EQ(
      transpose(reinterpret_cast<float*>(out.data()), reinterpret_cast<float*>(in.data()), 2, 2),
      hipSuccess);
  EXPECT_EQ(copy_to_host(out.data(), 4),
            (std::vector<std::uint32_t>{0x7F800001, 0x80000000, 0xFFC12345, 1}));
}

// Aligned bytes take the kernel that opts in, which is state that the threads share.
TEST_F(Interface, SeveralHostThreads) {
  std::vector<std::future<std::string>> threads;
  for (std::size_t i = 0; i < 6; ++i) {
    threads.push_back(std::async(std::launch::async, [i] {
      return run_trial<char>({{256 + i % 2, 512}}).faults;
    }));
  }
  for (auto& thread : threads) EXPECT_EQ(thread.get(), "");
}

using Graph = OnGpu;

TEST_F(Graph, CapturesEveryKernelOnTheCallersStream) {
#ifndef HIP_CPU_RUNTIME
  for (const Shape shape : {Shape{256, 512}, {3, 1001}, {1001, 77}}) {
    const auto h_in = numbered_matrix<std::uint8_t>(shape, 251);
    const DeviceBuffer<std::uint8_t> d_in(h_in);
    const OutputBuffer<std::uint8_t> d_out(h_in.size());
    const auto wrong = [&] {
      HIP_CHECK(hipDeviceSynchronize());
      return verify_transpose(copy_to_host(d_out.data(), h_in.size()).data(), h_in.data(), shape,
                              true)
          .wrong;
    };
    hipStream_t stream = nullptr;
    hipGraph_t graph = nullptr;
    hipGraphExec_t runnable = nullptr;
    HIP_CHECK(hipStreamCreate(&stream));
    HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
    HIP_CHECK(transpose(d_out.data(), d_in.data(), shape.rows, shape.cols, stream));
    HIP_CHECK(hipStreamEndCapture(stream, &graph));
    EXPECT_EQ(wrong(), h_in.size());
    HIP_CHECK(hipGraphInstantiateWithFlags(&runnable, graph, 0));
    HIP_CHECK(hipGraphLaunch(runnable, stream));
    EXPECT_EQ(wrong(), 0U);
    HIP_CHECK(hipGraphExecDestroy(runnable));
    HIP_CHECK(hipGraphDestroy(graph));
    HIP_CHECK(hipStreamDestroy(stream));
  }
#endif
}

}  // namespace
