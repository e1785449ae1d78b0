// Times the library beside a copy and cuBLAS. docs/performance.md has the method and the figures.
#include <algorithm>
#include <climits>
#include <cstdint>
#include <cstdio>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "cases.hpp"
#include "measure.hpp"
#include "permutations.hpp"
#include "support/command_line.hpp"
#include "support/csv.hpp"
#include "support/device.hpp"

constexpr const char* usage =
    R"(usage: make bench ARGS="[ROWS COLS | --shape LIST --axes LIST | --sweep] [OPTION...]"
Verifies the library, then times it as a fraction of a copy's speed. Needs a GPU.
  ROWS COLS     one case instead of the suite
    --bytes N   its element size: 1, 2, 4, 8 or 16 (default 4)
    --batch N   this many matrices
    --inner N   swap_axes, moving N elements as one
    --out-ld N  output rows this many elements apart
    --in-place  turn one square matrix where it lies
  --shape LIST  one call of permute, such as --shape 64,300,500 --axes 2,0,1; it takes --bytes
  --sweep       400 random cases instead of the suite
    --seed N    which 400 (default 1)
  --permute     only the suite's permutations, or with --sweep 400 random ones
  --csv FILE    also write the rows to FILE
)";

static std::size_t element_bytes(const CommandLine& command_line) {
  const int bytes = command_line.number("bytes", 1, 16).value_or(4);
  if (16 % bytes != 0) throw UsageError("--bytes must be 1, 2, 4, 8 or 16");
  return bytes;
}

template <typename Number>
std::vector<Number> list(const CommandLine& command_line, const std::string& name,
                         std::size_t least, std::size_t most) {
  if (!command_line.has(name)) throw UsageError("--shape and --axes need each other");
  std::vector<Number> numbers;
  std::istringstream words(command_line.options.at(name) + ",");
  for (std::string word; std::getline(words, word, ',');) {
    numbers.push_back(static_cast<Number>(parse_number("each of --" + name, word, least, most)));
  }
  return numbers;
}

static Case own_permutation(const CommandLine& command_line) {
  const auto shape = list<std::size_t>(command_line, "shape", 1, PTRDIFF_MAX);
  if (shape.size() > Permuted::most_axes) throw UsageError("--shape takes at most 32 lengths");
  const auto axes = list<int>(command_line, "axes", 0, shape.size() - 1);
  std::size_t room = PTRDIFF_MAX / 16;
  for (std::size_t k = 0; k < shape.size(); ++k) {
    if (std::count(axes.begin(), axes.end(), k) != 1) {
      throw UsageError("--axes must name axis " + std::to_string(k) + " once");
    }
    room /= shape[k];
  }
  if (room == 0) throw UsageError("that case overflows a size. Choose a smaller one.");
  return permuted("permutation", element_bytes(command_line), shape, axes);
}

static Case own_case(const CommandLine& command_line) {
  const Shape shape = *command_line.shape;
  if (shape.empty()) throw UsageError("an empty matrix has no speed");
  const auto number = [&](const char* name, int most, std::size_t otherwise) -> std::size_t {
    return command_line.has(name) ? *command_line.number(name, 1, most) : otherwise;
  };
  Case job = batched(element_bytes(command_line), number("batch", INT_MAX, 1), shape,
                     number("inner", INT_MAX, 1));
  const std::size_t out_ld = number("out-ld", INT_MAX, shape.rows);
  if (out_ld < shape.rows) throw UsageError("--out-ld must be at least ROWS");
  if (out_ld > PTRDIFF_MAX / 16 / shape.cols / job.batch / job.inner) {
    throw UsageError("that case overflows a size. Choose a smaller one.");
  }
  job.out_gap = out_ld - shape.rows;
  job.in_place = command_line.has("in-place");
  if (job.out_gap > 0 && job.inner > 1) throw UsageError("give --inner or --out-ld, not both");
  if (job.in_place && (shape.rows != shape.cols || job.batch * job.inner > 1 || job.out_gap > 0)) {
    throw UsageError("--in-place needs a square, and no --batch, --inner or --out-ld");
  }
  return job;
}

static std::vector<Case> chosen_cases(const CommandLine& command_line) {
  if (command_line.has("seed") && !command_line.has("sweep")) {
    throw UsageError("--seed needs --sweep");
  }
  const bool permutes = command_line.has("shape") || command_line.has("axes");
  if (permutes && command_line.shape) throw UsageError("give ROWS COLS or --shape, not both");
  for (const std::string name : {"sweep", "permute"}) {
    if (command_line.has(name) && (permutes || command_line.shape)) {
      throw UsageError("give a shape or --" + name + ", not both");
    }
  }
  if (command_line.shape) return {own_case(command_line)};
  for (const std::string name : {"batch", "inner", "out-ld", "in-place"}) {
    if (command_line.has(name)) throw UsageError("--" + name + " needs ROWS COLS");
  }
  if (permutes) return {own_permutation(command_line)};
  if (command_line.has("bytes")) throw UsageError("--bytes needs ROWS COLS or --shape");

  const int seed = command_line.number("seed", 0, INT_MAX).value_or(1);
  if (command_line.has("sweep")) {
    return command_line.has("permute") ? random_permutations(seed) : Sweep(seed).cases();
  }
  std::vector<Case> cases = command_line.has("permute") ? std::vector<Case>{} : suite();
  for (const Case& job : permutation_suite()) cases.push_back(job);
  return cases;
}

using Results = std::vector<std::pair<double, Case>>;

static void print_summary(const std::string& kind, Results results) {
  std::sort(results.begin(), results.end(),
            [](const auto& a, const auto& b) { return a.first < b.first; });
  const auto& [worst, job] = results.front();
  std::printf("%-16s %3zu cases: median %.3f, worst %.3f at %s of %zu bytes\n", kind.c_str(),
              results.size(), results[results.size() / 2].first, worst, job.text().c_str(),
              job.element_bytes);
}

static int run_bench(const CommandLine& command_line) {
  const std::vector<Case> cases = chosen_cases(command_line);
  const Bench bench;
  if (!bench.device.is_gpu()) {
    throw std::runtime_error("the benchmark needs a GPU, and this build is for the cpu platform");
  }
  Csv csv(command_line,
          "kind,bytes,rows,cols,offset,library_us,copy_us,geam_us,batch,inner,out_ld,shape,axes");
  bench.device.print();
  std::printf("%-16s bytes  %-40s    GB/s  library   geam    us/call  geam us\n", "kind", "shape");

  std::map<std::string, Results> by_kind;
  for (const Case& job : cases) {
    std::printf("%-16s %5zu  %-40s", job.kind().c_str(), job.element_bytes, job.text().c_str());
    try {
      const auto [library, copy, peer] = measure(bench, job);
      std::printf(" %7.0f %8.3f", gigabytes_per_second(job.bytes(), library), copy / library);
      if (peer) {
        std::printf(" %6.3f %10.2f %8.2f\n", copy / *peer, library * 1e6, *peer * 1e6);
      } else {
        std::printf(" %6s %10.2f %8s\n", "-", library * 1e6, "-");
      }
      csv.add(job.kind(), job.element_bytes, job.shape.rows, job.shape.cols, job.offset,
              library * 1e6, copy * 1e6, peer ? std::to_string(*peer * 1e6) : "", job.batch,
              job.inner, job.out_ld(), job.permuted.joined(job.permuted.shape, " "),
              job.permuted.joined(job.permuted.axes, " "));
      by_kind[job.kind()].emplace_back(copy / library, job);
    } catch (const DoesNotFit& error) {
      std::printf(" skipped: %s\n", error.what());
    }
  }
  if (by_kind.empty()) throw std::runtime_error("nothing fitted, so nothing was measured");
  if (command_line.has("sweep") || command_line.has("permute")) {
    for (const auto& [kind, results] : by_kind) print_summary(kind, results);
  }
  return 0;
}

int main(int argc, char** argv) {
  return run_program(argc, argv, usage,
                     {option_with_value("bytes"),
                      option_with_value("batch"),
                      option_with_value("inner"),
                      option_with_value("out-ld"),
                      {"in-place", no_argument, nullptr, 0},
                      option_with_value("shape"),
                      option_with_value("axes"),
                      {"permute", no_argument, nullptr, 0},
                      option_with_value("seed"),
                      option_with_value("csv"),
                      {"sweep", no_argument, nullptr, 0}},
                     run_bench);
}
