// Runs the lessons. docs/tutorial.md walks through them.
#include <cstdio>
#include <iterator>
#include <stdexcept>

#include "01_copy.hpp"
#include "02_naive.hpp"
#include "03_whole_matrix.hpp"
#include "04_static_tile.hpp"
#include "05_dynamic_tile.hpp"
#include "06_two_dimensions.hpp"
#include "07_two_arrays.hpp"
#include "08_mixed_types.hpp"
#include "09_large_tiles.hpp"
#include "10_library.hpp"
#include "11_sums_and_histograms.hpp"
#include "12_amd.hpp"
#include "runner.hpp"
#include "support/command_line.hpp"

struct Lesson {
  const char* title;
  void (*run)(Runner&);
};

constexpr Lesson lessons[] = {
    {"A copy is the ceiling", lesson_copy},
    {"The naive transpose", lesson_naive},
    {"The whole matrix in shared memory", lesson_whole_matrix},
    {"A static tile", lesson_static_tile},
    {"A dynamic tile, and its banks", lesson_dynamic_tile},
    {"A two-dimensional view", lesson_two_dimensions},
    {"Two arrays in one allocation", lesson_two_arrays},
    {"Mixed types", lesson_mixed_types},
    {"Large tiles", lesson_large_tiles},
    {"The library", lesson_library},
    {"Sums and histograms", lesson_sums_and_histograms},
    {"On AMD", lesson_amd},
};
constexpr int lesson_count = std::size(lessons);

constexpr const char* usage =
    R"(usage: make lessons ARGS="[ROWS COLS] [--lesson N] [--tile N] [--csv FILE]"
Verifies each lesson's kernels. A GPU times them; without one, the checker counts their costs.
  ROWS COLS   default 8192 8192 on a GPU, else 192 160; lessons 7, 8 and 12 bring their own data
  --lesson N  only lesson N, 1 to 12
  --tile N    the side of the dynamic tiles, 1 to 128 (default 64)
  --csv FILE  also write the speeds to FILE
)";

static int run_lessons(const CommandLine& command_line) {
  const auto only = command_line.number("lesson", 1, lesson_count);
  if (command_line.shape && command_line.shape->empty()) {
    std::printf("nothing to do: a %s matrix is empty\n", command_line.shape->text().c_str());
    return 0;
  }
  if (command_line.has("csv") && !current_device().is_gpu()) {
    throw std::runtime_error("--csv records speeds, and only a GPU is timed");
  }
  Runner runner(command_line);
  for (int number = only.value_or(1); number <= only.value_or(lesson_count); ++number) {
    runner.begin_lesson(number, lessons[number - 1].title);
    lessons[number - 1].run(runner);
  }
  std::printf("%s\n", runner.passed() ? "PASSED" : "FAILED");
  return runner.passed() ? 0 : 1;
}

int main(int argc, char** argv) {
  return run_program(
      argc, argv, usage,
      {option_with_value("lesson"), option_with_value("tile"), option_with_value("csv")},
      run_lessons);
}
