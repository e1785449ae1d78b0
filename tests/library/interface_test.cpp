// What the library refuses, and how it behaves towards streams, graphs and host threads.
#include <gtest/gtest.h>

#include <cstdint>
#include <future>
#include <memory>
#include <string>
#include <vector>

#include "on_device.hpp"
#include "permute_trial.hpp"
#include "support/verify.hpp"
#include "trial.hpp"

namespace {

using dynamic_shared::swap_axes, dynamic_shared::transpose, dynamic_shared::transpose_batched,
    dynamic_shared::transpose_in_place;
using Interface = OnDevice;

// A call with one of these does not compile.
struct CountsItsCopies {
  CountsItsCopies(const CountsItsCopies& other) : copies(other.copies + 1) {}
  int copies;
};
static_assert(!dynamic_shared::detail::is_plain_data<CountsItsCopies>);
static_assert(!dynamic_shared::detail::is_plain_data<std::unique_ptr<int>>);

TEST_F(Interface, EmptyMatricesSucceedEvenWithNullPointers) {
  for (const Shape shape : {Shape{0, 5}, {5, 0}, {0, 0}}) {
    EXPECT_EQ(transpose<float>(nullptr, nullptr, shape.rows, shape.cols), hipSuccess);
  }
  EXPECT_EQ(transpose_batched<float>(nullptr, nullptr, 0, 5, 5), hipSuccess);
  EXPECT_EQ(swap_axes<float>(nullptr, nullptr, 5, 5, 5, 0), hipSuccess);
  EXPECT_EQ(transpose_in_place<float>(nullptr, 0, 0), hipSuccess);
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
      transpose(reinterpret_cast<float*>(reinterpret_cast<char*>(out) + 1), in, 3, 4),
      transpose_batched(in + 23, in, 2, 3, 4),
      transpose_batched(out, in, huge, huge, 1),
      transpose_batched(out, 3, 0, in, 4, 12, 2, 3, 4),
      transpose_batched(out, 3, 11, in, 4, 12, 2, 3, 4),
      transpose_batched(out, 5, 3, in, 4, 12, 2, 3, 4),
      transpose_batched(out, 3, SIZE_MAX / 2, in, 4, 12, 2, 3, 4),
      transpose_batched(out, 3, 12, in, 4, SIZE_MAX, 2, 3, 4),
      swap_axes(in + 23, in, 1, 3, 4, 2),
      swap_axes(out, in, 1, 3, 4, SIZE_MAX / 4 + 2),
      swap_axes(out, in, huge, 3, 4, huge),
      transpose_in_place<float>(nullptr, 3, 3),
      transpose_in_place(in, 2, 3),
      transpose_in_place(in, huge, huge)};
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

TEST_F(Interface, AnEarlierErrorIsNotOurs) {
  const DeviceBuffer<int> memory(std::vector<int>{1, 2, 3, 4});
  ASSERT_NE(hipSetDevice(-1), hipSuccess);
  EXPECT_EQ(transpose_in_place(memory.data(), 2, 2), hipSuccess);
  static_cast<void>(hipGetLastError());
  EXPECT_EQ(copy_to_host(memory.data(), 4), (std::vector<int>{1, 3, 2, 4}));
}

TEST_F(Interface, SeveralHostThreads) {
  std::vector<std::future<std::string>> threads;
  for (std::size_t i = 0; i < 6; ++i) {
    threads.push_back(std::async(std::launch::async, [i] {
      return run_trial<std::byte>(dense_trial(Function::transpose, 1, 256 + i % 2, 512)).fault;
    }));
  }
  for (auto& thread : threads) EXPECT_EQ(thread.get(), "");
}

using Graph = OnGpu;

#ifndef HIP_CPU_RUNTIME
// Capture fails if enqueue(stream) uses the null stream, waits or allocates.
template <typename Enqueue>
hipError_t through_a_graph(Enqueue enqueue) {
  hipStream_t stream = nullptr;
  hipGraph_t graph = nullptr;
  hipGraphExec_t runnable = nullptr;
  HIP_CHECK(hipStreamCreate(&stream));
  HIP_CHECK(hipStreamBeginCapture(stream, hipStreamCaptureModeGlobal));
  HIP_CHECK(enqueue(stream));
  HIP_CHECK(hipStreamEndCapture(stream, &graph));
  HIP_CHECK(hipGraphInstantiateWithFlags(&runnable, graph, 0));
  HIP_CHECK(hipGraphLaunch(runnable, stream));
  HIP_CHECK(hipStreamSynchronize(stream));
  HIP_CHECK(hipGraphExecDestroy(runnable));
  HIP_CHECK(hipGraphDestroy(graph));
  return hipStreamDestroy(stream);
}
#endif

TEST_F(Graph, CapturesEveryKernelOnTheCallersStream) {
#ifndef HIP_CPU_RUNTIME
  for (const Trial& trial :
       {dense_trial(Function::transpose, 1, 256, 512), dense_trial(Function::transpose, 1, 3, 1001),
        dense_trial(Function::transpose, 1, 1001, 77),
        dense_trial(Function::transpose_batched, 1000, 3, 3),
        dense_trial(Function::swap_axes, 2, 3, 4, 2000),
        dense_trial(Function::transpose_in_place, 1, 301, 301)}) {
    const auto launch = [&](std::byte* out, const std::byte* in) {
      return through_a_graph([&](hipStream_t stream) { return call(trial, out, in, stream); });
    };
    EXPECT_EQ(fault_in<std::byte>(trial, launch), "");
  }
  const auto launch = [](std::byte* out, const std::byte* in) {
    return through_a_graph([&](hipStream_t stream) {
      return dynamic_shared::permute(out, in, {31, 7, 45, 9}, {3, 1, 0, 2}, stream);
    });
  };
  EXPECT_EQ(fault_in<std::byte>(PermuteTrial{{31, 7, 45, 9}, {3, 1, 0, 2}}, launch), "");
#endif
}

}  // namespace
