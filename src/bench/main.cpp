// Times the library beside a copy and cuBLAS. docs/performance.md has the method and the figures.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "cases.hpp"
#include "measure.hpp"
#include "support/command_line.hpp"
#include "support/csv.hpp"
#include "support/device.hpp"

constexpr const char* usage =
    R"(usage: make bench ARGS="[ROWS COLS [--bytes N] | --sweep [--seed N]] [--csv FILE]"
Verifies the library, then times it as a fraction of a copy's speed. Needs a GPU.
  ROWS COLS   one shape instead of the suite
  --bytes N   its element size: 1, 2, 4, 8 or 16 (default 4)
  --sweep     200 random shapes instead of the suite
  --seed N    which 200 (default 1)
  --csv FILE  also write the rows to FILE
)";

static std::vector<Case> chosen_cases(const CommandLine& command_line) {
  const auto bytes = static_cast<std::size_t>(command_line.number("bytes", 1, 16).value_or(4));
  if (16 % bytes != 0) throw UsageError("--bytes must be 1, 2, 4, 8 or 16");
  if (command_line.has("bytes") && !command_line.shape) throw UsageError("--bytes needs ROWS COLS");
  if (command_line.has("seed") && !command_line.has("sweep")) {
    throw UsageError("--seed needs --sweep");
  }
  if (!command_line.shape) {
    return command_line.has("sweep") ? sweep(command_line.number("seed", 0, INT_MAX).value_or(1))
                                     : suite();
  }
  if (command_line.has("sweep")) throw UsageError("give a shape or --sweep, not both");
  if (command_line.shape->empty()) throw UsageError("an empty matrix has no speed");
  return {{bytes, *command_line.shape}};
}

using Results = std::vector<std::pair<double, Case>>;

static void print_summary(const std::string& kind, Results results) {
  std::sort(results.begin(), results.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  const auto& [worst, job] = results.front();
  std::printf("%-8s %3zu shapes: median %.3f, worst %.3f at %s of %zu bytes\n", kind.c_str(),
              results.size(), results[results.size() / 2].first, worst, job.shape.text().c_str(),
              job.element_bytes);
}

static int run_bench(const CommandLine& command_line) {
  const std::vector<Case> cases = chosen_cases(command_line);
  Bench bench;
  if (!bench.device.is_gpu()) {
    throw std::runtime_error("the benchmark needs a GPU, and this build is for the cpu platform");
  }
  Csv csv(command_line, "kind,bytes,rows,cols,offset,library_us,copy_us,geam_us");
  bench.device.print();
  std::printf(
      "kind    bytes       rows x cols       offset    GB/s  library   geam    us/call  geam us\n");

  std::map<std::string, Results> by_kind;
  for (const Case& job : cases) {
    std::printf("%-8s %4zu %10zu x %-10zu %6zu", job.kind().c_str(), job.element_bytes,
                job.shape.rows, job.shape.cols, job.offset);
    try {
      const auto [library, copy, peer] = measure(bench, job);
      std::printf(" %7.0f %8.3f", gigabytes_per_second(job.bytes(), library), copy / library);
      if (peer) {
        std::printf(" %6.3f %10.2f %8.2f\n", copy / *peer, library * 1e6, *peer * 1e6);
      } else {
        std::printf(" %6s %10.2f %8s\n", "-", library * 1e6, "-");
      }
      csv.add(job.kind(), job.element_bytes, job.shape.rows, job.shape.cols, job.offset,
              library * 1e6, copy * 1e6, peer ? std::to_string(*peer * 1e6) : "");
      for (const std::string& kind : {job.kind(), std::string("all")}) {
        by_kind[kind].emplace_back(copy / library, job);
      }
    } catch (const DoesNotFit& error) {
      std::printf(" skipped: %s\n", error.what());
    }
  }
  if (by_kind.empty()) throw std::runtime_error("nothing fitted, so nothing was measured");
  if (command_line.has("sweep")) {
    for (const auto& [kind, results] : by_kind) print_summary(kind, results);
  }
  return 0;
}

int main(int argc, char** argv) {
  return run_program(argc, argv, usage,
                     {option_with_value("bytes"),
                      option_with_value("seed"),
                      option_with_value("csv"),
                      {"sweep", no_argument, nullptr, 0}},
                     run_bench);
}
