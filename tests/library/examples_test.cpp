// The calls that docs/library.md shows, and the vendors' element types.
#include <gtest/gtest.h>
#include <hip/hip_complex.h>
#include <hip/hip_fp16.h>

#include <cstddef>
#include <cstdint>

#include <dynamic_shared/transpose.hpp>

#include "on_device.hpp"
#include "permute_trial.hpp"
#include "trial.hpp"

namespace {

hipError_t nchw_to_nhwc(float* out, const float* in, size_t n, size_t c, size_t h, size_t w) {
  return dynamic_shared::transpose_batched(out, in, n, c, h * w);
}

// [batch][tokens][heads][width] to [batch][heads][tokens][width]
hipError_t split_heads(__half* out, const __half* in, size_t batch, size_t tokens, size_t heads,
                       size_t width) {
  return dynamic_shared::swap_axes(out, in, batch, tokens, heads, width);
}

// [image][colour][down][16][across][16] to [image][down][across][colour][16][16]
hipError_t to_patches(__half* out, const __half* in, size_t images, size_t height, size_t width) {
  return dynamic_shared::permute(out, in, {images, 3, height / 16, 16, width / 16, 16},
                                 {0, 2, 4, 1, 3, 5});
}

struct Rgb {
  std::uint8_t red, green, blue;
};

hipError_t flip_on_diagonal(Rgb* out, const Rgb* in, size_t height, size_t width) {
  return dynamic_shared::transpose(out, in, height, width);
}

// The fourth byte of each pixel stays as it is.
hipError_t planes_to_rgbx(std::uint8_t* out, const std::uint8_t* in, size_t pixels) {
  return dynamic_shared::transpose(out, 4, in, pixels, 3, pixels);
}

using Examples = OnDevice;

TEST_F(Examples, NchwToNhwc) {
  EXPECT_EQ(
      fault_in<float>(dense_trial(Function::transpose_batched, 3, 64, 3136),
                      [](auto* out, auto* in) { return nchw_to_nhwc(out, in, 3, 64, 56, 56); }),
      "");
}

TEST_F(Examples, AttentionHeads) {
  EXPECT_EQ(
      fault_in<__half>(dense_trial(Function::swap_axes, 2, 100, 32, 128),
                       [](auto* out, auto* in) { return split_heads(out, in, 2, 100, 32, 128); }),
      "");
}

TEST_F(Examples, Patches) {
  EXPECT_EQ(fault_in<__half>(PermuteTrial{{2, 3, 14, 16, 20, 16}, {0, 2, 4, 1, 3, 5}},
                             [](auto* out, auto* in) { return to_patches(out, in, 2, 224, 320); }),
            "");
}

TEST_F(Examples, RgbImage) {
  EXPECT_EQ(
      fault_in<Rgb>(dense_trial(Function::transpose, 1, 1080, 1920),
                    [](auto* out, auto* in) { return flip_on_diagonal(out, in, 1080, 1920); }),
      "");
}

TEST_F(Examples, PlanesToRgbx) {
  Trial trial = dense_trial(Function::transpose, 1, 3, 50001);
  trial.out.ld = 4;
  EXPECT_EQ(fault_in<std::uint8_t>(
                trial, [](auto* out, auto* in) { return planes_to_rgbx(out, in, 50001); }),
            "");
}

template <typename... T>
void expect_every_function_takes() {
  const auto expect = [](auto* type) {
    using Element = std::remove_pointer_t<decltype(type)>;
    for (const Trial& trial : {dense_trial(Function::transpose, 1, 33, 70),
                               dense_trial(Function::transpose_batched, 9, 5, 7),
                               dense_trial(Function::swap_axes, 2, 5, 7, 3),
                               dense_trial(Function::transpose_in_place, 1, 70, 70)}) {
      EXPECT_EQ(fault_in<Element>(trial, [&](auto* out, auto* in) { return call(trial, out, in); }),
                "")
          << typeid(Element).name();
    }
    const auto permute = [](auto* out, auto* in) {
      return dynamic_shared::permute(out, in, {5, 3, 7, 4}, {1, 3, 0, 2});
    };
    EXPECT_EQ(fault_in<Element>(PermuteTrial{{5, 3, 7, 4}, {1, 3, 0, 2}}, permute), "")
        << typeid(Element).name();
  };
  (expect(static_cast<T*>(nullptr)), ...);
}

TEST_F(Examples, VendorTypes) {
  expect_every_function_takes<uchar3, float3, float4, double2, __half2, hipFloatComplex,
                              hipDoubleComplex>();
}

}  // namespace
