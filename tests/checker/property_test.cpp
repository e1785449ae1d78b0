// Random small kernels, each with one planted fault or none.
#include <cctype>
#include <random>
#include <sstream>
#include <string>

#include "check.hpp"

namespace {

enum class Fault { none, no_barrier, overrun, unwritten, skipped_barrier, blocks_collide, count };

// Each stage stores a permutation of the block's slots, and loads another one after a barrier.
class RandomKernel {
 public:
  explicit RandomKernel(std::mt19937& random) : random_(random) {}

  std::string source(const std::string& name) {
    const std::string types[] = {"char", "short", "float", "double", "Triple"};
    const std::string n = std::to_string(threads_);
    std::ostringstream text;
    text << "__global__ void " << name
         << "(char* out, char* scratch) { using T = " << types[below(5)]
         << "; const int t = threadIdx.y * blockDim.x + threadIdx.x; int sum = 0;\n";
    const char* const declarations[] = {
        "__shared__ T slots[N];", "extern __shared__ Wide raw[]; T* slots = (T*)(raw + N) - N;",
        "T* slots = (T*)((Wide*)scratch + 2 * N) - N * (1 + blockIdx.x * APART);"};
    text << "constexpr int N = " << n << ", APART = " << (fault_ != Fault::blocks_collide) << "; "
         << declarations[space_] << "\n";
    const unsigned stages = 1 + below(3);
    const unsigned faulty = fault_ == Fault::unwritten ? 0 : below(stages);
    for (unsigned stage = 0; stage < stages; ++stage)
      text << this->stage(stage == faulty ? fault_ : Fault::none);
    text << "out[blockIdx.x * N + t] = sum; }\n";
    text << "void run_" << name << "() { char *out, *scratch; hipMalloc(&out, 2 * " << n
         << "); hipMalloc(&scratch, 48 * " << n << "); " << name << "<<<2, dim3(" << width_ << ", "
         << threads_ / width_ << "), 24 * " << n << ">>>(out, scratch); }\n";
    return text.str();
  }

  [[nodiscard]] std::string verdict() const {
    const std::string space = space_ == global ? "global" : "shared";
    const std::string verdicts[] = {"",
                                    "race on " + space + " memory",
                                    space + " access out of bounds",
                                    "uninitialised read of " + space + " memory",
                                    "barrier not reached by every thread",
                                    "race on global memory"};
    return verdicts[static_cast<int>(fault_)];
  }

 private:
  static constexpr unsigned global = 2;

  unsigned below(unsigned limit) { return static_cast<unsigned>(random_() % limit); }

  std::string stage(Fault fault) {
    const std::string own = below(2) == 0 ? "t" : "N - 1 - t";
    const unsigned shift = below(threads_);
    const auto slot = [&](unsigned by) {
      return "slots[(" + own + " + " + std::to_string(by) + ") % N";
    };
    const std::string odd_one = "t != " + std::to_string(below(threads_));
    const bool loops = below(2) == 0;
    std::string text = loops ? "for (int round = 0; round < 2; ++round) {\n" : "{\n";
    if (fault == Fault::unwritten) text += "if (" + odd_one + ") ";
    text += slot(shift) + (fault == Fault::overrun ? " + 1" : "") + "] = T(1 + blockIdx.x);\n";
    if (fault == Fault::skipped_barrier) text += "if (" + odd_one + ") ";
    if (fault != Fault::no_barrier) text += "__syncthreads();\n";
    return text + "sum += value(" + slot(shift + 1 + below(threads_ - 1)) +
           "]);\n__syncthreads(); }\n";
  }

  std::mt19937& random_;
  Fault fault_ = static_cast<Fault>(below(static_cast<unsigned>(Fault::count)));
  unsigned space_ = fault_ == Fault::blocks_collide ? global : below(3);
  unsigned width_ = 2 + below(40);
  unsigned threads_ = width_ * (1 + below(4));
};

TEST(Checker, GivesRandomKernelsTheRightVerdict) {
  std::mt19937 random(1);
  constexpr int kernels = 120;
  std::ostringstream program;
  program << "struct Wide { double parts[3]; };\n"
             "struct Triple { short a, b, c; Triple() = default; __device__ Triple(int v) : a(v), "
             "b(v), c(v) {} };\n"
             "__device__ int value(Triple triple) { return triple.c; }\n"
             "template <typename T> __device__ int value(T number) { return number; }\n";
  std::vector<std::string> verdicts;
  std::vector<std::string> sources;
  std::string calls;
  for (int k = 0; k < kernels; ++k) {
    RandomKernel kernel(random);
    const std::string name = "k" + std::to_string(k);
    sources.push_back(kernel.source(name));
    verdicts.push_back(kernel.verdict());
    program << "#line 1 \"" << k << "\"\n" << sources.back();
    calls += "run_" + name + "(); ";
  }
  const Outcome outcome = check_text(program.str() + "int main() { " + calls + "}");
  ASSERT_EQ(outcome.status, 1) << outcome.err;

  std::vector<std::vector<std::string>> found(kernels);
  for (const auto& [heading, text] : findings_in(outcome)) {
    ASSERT_TRUE(std::isdigit(heading[0]) != 0) << text;
    found.at(std::stoul(heading)).push_back(heading.substr(heading.rfind(": ") + 2));
  }
  for (int k = 0; k < kernels; ++k) {
    EXPECT_EQ(found[k].empty(), verdicts[k].empty()) << sources[k];
    for (const std::string& kind : found[k]) EXPECT_EQ(kind, verdicts[k]) << sources[k];
  }
}

}  // namespace
