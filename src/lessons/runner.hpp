// Verifies each step of a lesson, times it on a GPU, and prints its row of the table.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdio>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/command_line.hpp"
#include "support/csv.hpp"
#include "support/device.hpp"
#include "support/device_buffer.hpp"
#include "support/hip_check.hpp"
#include "support/kernel.hpp"
#include "support/memory_budget.hpp"
#include "support/print.hpp"
#include "support/timer.hpp"
#include "support/verify.hpp"

using Launch = std::function<void(float* d_out, const float* d_in, Shape shape)>;

class Runner {
 public:
  explicit Runner(const CommandLine& command_line)
      : chosen_shape(command_line.shape),
        chosen_tile(command_line.number("tile", 1, largest_tile_side)),
        csv_(command_line, "lesson,step,gigabytes_per_second,fraction_of_copy") {
    device.print();
    std::printf("matrix    %s floats, unless a step says otherwise\n", shape().text().c_str());
    if (device.is_gpu()) print_cache_note(device, shape().elements() * sizeof(float));
    std::printf("\n%-52s%s\n", "", device.is_gpu() ? "result    GB/s  of a copy" : "result");
  }

  const std::optional<Shape> chosen_shape;
  const std::optional<int> chosen_tile;
  const Device device = current_device();

  [[nodiscard]] int tile() const { return chosen_tile.value_or(default_tile_side); }
  [[nodiscard]] Shape shape() const {
    return chosen_shape.value_or(device.is_gpu() ? Shape{8192, 8192} : Shape{192, 160});
  }

  void begin_lesson(int number, const char* title) {
    lesson_ = number;
    std::printf("%2d %s\n", number, title);
  }

  void copy(const std::string& step, const Launch& launch) { move(step, shape(), false, launch); }
  void transpose(const std::string& step, const Launch& launch) {
    move(step, shape(), true, launch);
  }
  void transpose(const std::string& step, Shape own_shape, const Launch& launch) {
    move(step + ", " + own_shape.text(), own_shape, true, launch);
  }

  // For a step that brings its own data. One that a limit refuses neither passes nor fails.
  void check(const std::string& step, const std::function<Verdict()>& run) {
    speed_.clear();
    try {
      const Verdict verdict = run();
      ++(verdict.passed() ? passed_ : failed_);
      std::printf("     %-47s%s%s\n%s", step.c_str(), verdict.passed() ? "ok" : "WRONG",
                  speed_.c_str(), verdict.faults().c_str());
    } catch (const DoesNotFit& error) {
      std::printf("     %-47srefused: %s\n", step.c_str(), error.what());
    }
  }

  [[nodiscard]] bool passed() const { return passed_ > 0 && failed_ == 0; }

 private:
  struct Matrices {
    explicit Matrices(Shape of)
        : h_in(numbered_matrix(of)), h_out(h_in.size()), d_in(h_in), d_out(h_in.size()) {}
    std::vector<float> h_in, h_out;
    DeviceBuffer<float> d_in;
    OutputBuffer<float> d_out;
  };

  void move(const std::string& step, Shape of, bool transposes, const Launch& launch) {
    const std::size_t bytes = of.elements() * sizeof(float);
    if (!matrices_ || matrices_->h_in.size() != of.elements()) {
      matrices_.reset();
      require_memory(device, bytes);
      matrices_.emplace(of);
    }
    Matrices& m = *matrices_;
    const auto launch_once = [&] {
      if (!of.empty()) launch(m.d_out.data(), m.d_in.data(), of);
      HIP_CHECK(hipGetLastError());
    };
    check(step, [&] {
      m.d_out.poison();
      launch_once();
      HIP_CHECK(hipMemcpy(m.h_out.data(), m.d_out.data(), bytes, hipMemcpyDeviceToHost));
      // A copy is the transpose of the matrix seen as one row.
      const Shape verified = transposes ? of : Shape{1, of.elements()};
      Verdict verdict =
          verify_transpose(m.h_out.data(), m.h_in.data(), verified, m.d_out.guards_intact());
      if (verdict.passed() && device.is_gpu() && bytes >= smallest_timed_bytes) {
        const double seconds = seconds_per_call(launch_once);
        record_speed(step, gigabytes_per_second(bytes, seconds),
                     seconds_per_copy(m.d_out.data(), m.d_in.data(), bytes) / seconds);
      }
      return verdict;
    });
  }

  void record_speed(const std::string& step, double speed, double fraction) {
    char text[64];
    std::snprintf(text, sizeof text, " %11.0f %10.3f", speed, fraction);
    speed_ = text;
    csv_.add(lesson_, '"' + step + '"', speed, fraction);
  }

  static constexpr std::size_t smallest_timed_bytes = 65536;  // Below it, only the launch shows.

  Csv csv_;
  std::optional<Matrices> matrices_;
  std::string speed_;
  int lesson_ = 0, passed_ = 0, failed_ = 0;
};
