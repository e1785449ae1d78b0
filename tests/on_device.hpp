// Fixtures that skip a test where it cannot run.
#pragma once

#include <gtest/gtest.h>
#include <hip/hip_runtime.h>

#include "support/device.hpp"

class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    int count = 0;
    if (hipGetDeviceCount(&count) != hipSuccess || count == 0) {
      GTEST_SKIP() << "built for a GPU, and there is none";
    }
    device = current_device();
  }

  Device device;
};

class OnGpu : public OnDevice {
 protected:
  void SetUp() override {
    OnDevice::SetUp();
    if (!IsSkipped() && !device.is_gpu()) GTEST_SKIP() << "needs a GPU";
  }
};
