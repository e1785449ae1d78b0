// Verifies each step of a lesson, times it on a GPU, and prints its row of the table.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "support/command_line.hpp"
#include "support/costs.hpp"
#include "support/csv.hpp"
#include "support/device.hpp"
#include "support/device_buffer.hpp"
#include "support/grid.hpp"
#include "support/hip_check.hpp"
#include "support/memory_budget.hpp"
#include "support/report.hpp"
#include "support/timer.hpp"
#include "support/verify.hpp"
#include "table.hpp"

using Launch = std::function<void(float* d_out, const float* d_in, Shape shape)>;
using Combine = std::function<void(unsigned* d_out, const unsigned* d_in, std::size_t count)>;

class Runner {
 public:
  explicit Runner(const CommandLine& command_line)
      : chosen_shape(command_line.shape),
        chosen_tile(command_line.number("tile", 1, largest_tile_side)),
        csv_(command_line, "lesson,step,gigabytes_per_second,fraction_of_copy") {
    device.print();
    std::printf("matrix    %s floats, unless a step says otherwise\n", shape().text().c_str());
    if (device.is_gpu()) print_cache_note(device, shape().elements() * sizeof(float));
    print_heading(device.is_gpu());
  }

  const std::optional<Shape> chosen_shape;
  const std::optional<int> chosen_tile;
  const Device device = current_device();

  [[nodiscard]] int tile() const { return chosen_tile.value_or(default_tile_side); }
  [[nodiscard]] Shape shape() const {
    const std::size_t side = device.side_beyond_cache();
    return chosen_shape.value_or(device.is_gpu() ? Shape{side, side} : Shape{192, 160});
  }

  // One for each element of the matrix, and the same in every run.
  [[nodiscard]] std::vector<unsigned> random_values_below(unsigned limit) {
    matrices_.reset();
    require_memory(device, shape().elements() * sizeof(unsigned));
    std::vector<unsigned> values(shape().elements());
    srand48(1);
    for (unsigned& value : values) value = static_cast<unsigned>(drand48() * limit);
    return values;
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

  // For a step that adds `values` into a few counters, which start at 0. It only reads, so its
  // speed counts each byte once.
  void combine(const std::string& step, const std::vector<unsigned>& values,
               const std::vector<unsigned>& expected, const Combine& launch) {
    const std::size_t bytes = values.size() * sizeof(unsigned);
    const DeviceBuffer<unsigned> d_in(values);
    const OutputBuffer<unsigned> d_out(expected.size());
    HIP_CHECK(hipMemset(d_out.data(), 0, expected.size() * sizeof(unsigned)));
    const auto launch_once = [&] {
      launch(d_out.data(), d_in.data(), values.size());
      HIP_CHECK(hipGetLastError());
    };
    check(step, [&] {
      launch_once();
      Verdict verdict = compare_bits(copy_to_host(d_out.data(), expected.size()), expected,
                                     {1, expected.size()}, d_out.guards_intact());
      if (worth_timing(verdict, bytes)) {
        const DeviceBuffer<unsigned> d_copy(values.size());
        record_speed(step, bytes, 2 * seconds_per_call(launch_once),
                     seconds_per_copy(d_copy.data(), d_in.data(), bytes));
      }
      return verdict;
    });
  }

  // For a step that brings its own data. One that a limit refuses neither passes nor fails.
  void check(const std::string& step, const std::function<Verdict()>& run) {
    speed_.reset();
    try {
      const Verdict verdict = run();
      ++(verdict.passed() ? passed_ : failed_);
      print_row(step, verdict, speed_, take_costs());
    } catch (const DoesNotFit& error) {
      print_refusal(step, error.what());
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
      launch(m.d_out.data(), m.d_in.data(), of);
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
      if (worth_timing(verdict, bytes)) {
        const double seconds = seconds_per_call(launch_once);
        record_speed(step, bytes, seconds, seconds_per_copy(m.d_out.data(), m.d_in.data(), bytes));
      }
      return verdict;
    });
  }

  [[nodiscard]] bool worth_timing(const Verdict& verdict, std::size_t bytes) const {
    return verdict.passed() && device.is_gpu() && bytes >= 65536;  // Below, only the launch shows.
  }

  void record_speed(const std::string& step, std::size_t bytes, double seconds,
                    double copy_seconds) {
    speed_ = {gigabytes_per_second(bytes, seconds), copy_seconds / seconds};
    csv_.add(lesson_, '"' + step + '"', speed_->gigabytes_per_second, speed_->fraction_of_copy);
  }

  Csv csv_;
  std::optional<Matrices> matrices_;
  std::optional<Speed> speed_;
  int lesson_ = 0, passed_ = 0, failed_ = 0;
};
