// Lets a kernel list expressions with their expected values, for the host to compare.
#pragma once

#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include <cmath>
#include <memory>
#include <type_traits>

#include "on_device.hpp"

// Both go in a kernel whose parameter is `Cases* cases`. EXACT tells -0 from 0, and takes any NaN
// for any other. CLOSE allows a relative error.
#define EXACT(expression, expected) cases->add(__LINE__, (expression), (expected), 0)
#define CLOSE(expression, expected, error) cases->add(__LINE__, (expression), (expected), (error))

// Keeps the compiler from working a case out, where its answer might differ from the device's.
template <typename Value>
__device__ Value opaque(Value value) {
  const volatile Value hidden = value;
  return hidden;
}

struct Cases {
  struct Case {
    int line;
    bool whole;
    long long actual_whole, expected_whole;
    double actual, expected, error;
  };

  template <typename Actual, typename Expected>
  __device__ void add(int line, Actual actual, Expected expected, double error) {
    Case& next = list[count++ % capacity];
    next = {line, std::is_integral_v<Actual>, 0, 0, 0, static_cast<double>(expected), error};
    if constexpr (std::is_integral_v<Actual>) {
      static_assert(std::is_integral_v<Expected>);
      next.actual_whole = static_cast<long long>(actual);
      next.expected_whole = static_cast<long long>(expected);
    } else if constexpr (std::is_same_v<Actual, double>) {
      next.actual = actual;
    } else {
      next.actual = static_cast<float>(actual);
    }
  }

  static constexpr int capacity = 128;
  int count;
  Case list[capacity];
};

class KernelCases : public OnDevice {
 protected:
  static void check(void (*kernel)(Cases*)) {
    Cases* on_device = nullptr;
    ASSERT_EQ(hipMalloc(&on_device, sizeof(Cases)), hipSuccess);
    const std::unique_ptr<Cases, hipError_t (*)(void*)> owner(on_device, hipFree);
    ASSERT_EQ(hipMemset(on_device, 0, sizeof(Cases)), hipSuccess);
    hipLaunchKernelGGL(kernel, dim3(1), dim3(1), 0, nullptr, on_device);
    ASSERT_EQ(hipGetLastError(), hipSuccess);
    Cases cases{};
    ASSERT_EQ(hipMemcpy(&cases, on_device, sizeof(Cases), hipMemcpyDeviceToHost), hipSuccess);
    ASSERT_GT(cases.count, 0);
    ASSERT_LE(cases.count, Cases::capacity);
    for (int i = 0; i < cases.count; ++i) compare(cases.list[i]);
  }

 private:
  static void compare(const Cases::Case& one) {
    SCOPED_TRACE(testing::Message() << "the case on line " << one.line);
    if (one.whole) {
      EXPECT_EQ(one.actual_whole, one.expected_whole);
    } else if (std::isnan(one.expected)) {
      EXPECT_TRUE(std::isnan(one.actual)) << one.actual;
    } else if (one.error > 0) {
      EXPECT_NEAR(one.actual, one.expected, one.error * std::fabs(one.expected));
    } else {
      EXPECT_EQ(one.actual, one.expected);
      EXPECT_EQ(std::signbit(one.actual), std::signbit(one.expected));
    }
  }
};
