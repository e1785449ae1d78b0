// A verdict rests on what a kernel does: every spelling of one kernel gets the same verdict.
#include <map>
#include <random>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "check.hpp"

namespace {

using Strings = std::vector<std::string>;

// NOLINTBEGIN(bugprone-suspicious-missing-comma): the longer spellings take two lines.
// `$rule«a¦b»` stands for any of the rule's spellings, with a for @1 and b for @2. @0 is a new
// name.
const std::map<std::string, Strings> spellings = {
    {"step", {"++@1", "@1++", "@1 += 1", "@1 = @1 + 1", "(@1)++", "STEP(@1)", "add(@1, 1)"}},
    {"add",
     {"@1 += @2;", "@1 = @1 + @2;", "(@1) += (@2);", "add(@1, @2);", "*&@1 += @2;",
      "[&] { @1 += @2; }();", "{ auto& @0 = @1; @0 += @2; }", "@1 = plus(@1, @2);"}},
    // Runs @3 with @1 from 0 to below @2.
    {"count",
     {"for (int @1 = 0; @1 < @2; $step«@1») { @3 }",
      "{ int @1 = 0; while (@1 < @2) { @3 $step«@1»; } }",
      "{ int @1(0); do { @3 $step«@1»; } while (@1 != @2); }",
      "{ int @1{}; for (;;) { if (@1 >= @2) break; @3 $step«@1»; } }",
      "{ int @1 = 0; @0: { @3 } $step«@1»; if (@1 < @2) goto @0; }",
      "for (const int @1 : Below{@2}) { @3 }", "REPEAT(@1, @2) { @3 }",
      "repeat(@2, [&](int @1) { @3 });",
      "_Pragma(\"unroll\") for (int @1 = 0; (@1) < (@2); $step«@1») { @3 }"}},
    // Returns once @1 holds.
    {"await",
     {"while (!(@1)) {}", "for (; !(@1););", "do {} while (!(@1));", "for (;;) if (@1) break;",
      "@0: if (!(@1)) goto @0;", "for (int @0 = 0; !(@1); $step«@0») {}",
      "{ bool @0; do @0 = @1; while (!@0); }", "await([&] { return @1; });",
      "while (!(@1)) __nanosleep(20);",
      "for (bool @0 = false; !@0;) for (int k = 0; k < 3 && !@0; ++k) @0 = @1;"}},
    {"if",
     {"if (@1) { @2 }", "if (!(@1)) {} else { @2 }", "switch (int(@1)) { case 1: @2 }",
      "if (!(@1)) goto @0; { @2 } @0:;", "for (bool @0 = @1; @0; @0 = false) { @2 }",
      "if (const bool @0 = @1; @0) { @2 }", "do { if (!(@1)) break; @2 } while (0);"}},
    {"number",
     {"int @1;", "signed int @1;", "float @1;", "long long @1;", "double (@1);", "short @1;",
      "Number @1;", "std::int32_t @1;", "decltype(t + 1) @1;", "[[maybe_unused]] int @1;",
      "alignas(8) int @1;", "int @0 = 0, @1;", "int *@0, @1;", "DECLARE(int, @1);",
      "Same<float> @1;", "int @1 __attribute__((unused));", "volatile int @1;"}},
    // Four ints.
    {"array",
     {"int @1[4];", "alignas(16) int @1[4];", "int @1 alignas(16) [4];", "__align__(16) int @1[4];",
      "int @1[4] __attribute__((aligned(16)));", "Four @1;", "Same<int[4]> @1;", "int (@1)[2 * 2];",
      "int @0, @1[sizeof(int)];", "DECLARE(Number, @1[4]);", "[[maybe_unused]] ::Number @1[4];"}},
    // 64 ints.
    {"shared",
     {"__shared__ int @1[64];", "int __shared__ @1[64];", "static __shared__ Number @1[8 * 8];",
      "__shared__ __align__(16) int @1[64];", "__shared__ Same<int[64]> @1;",
      "__shared__ int @0, @1[64];", "extern __shared__ int @0[]; int* @1 = @0;",
      "extern __shared__ char @0[]; auto* @1 = (int*)@0;", "SHARED(@1);",
      "__shared__ Four @0[16]; int* @1 = @0[0];"}},
    {"at", {"@1[@2]", "*(@1 + (@2))", "(@2)[@1]", "(@1)[(@2)]", "at(@1, @2)", "(&@1[0])[@2]"}},
    // The element at row @2 and column @3 of a tile of Cells, as a number.
    {"cell",
     {"@1[@2][@3].value", "(Cell{1} * @1[@2][@3]).value", "(@1[@2][@3] * Cell{1}).value",
      "int(@1[@2][@3])", "(&@1[@2][@3])->value", "*reinterpret_cast<int*>(&@1[@2][@3])",
      "reinterpret_cast<int&>(@1[@2][@3])", "((Cell*)(void*)&(@1)[@2][@3])[0].value",
      "[](Cell c) { return c.value; }(@1[@2][@3])", "(*(@1 + @2))[@3]()",
      "(t < 0 ? @1[0][0] : @1[@2][@3]).value", "[&] { auto& @0 = @1[@2]; return -@0[@3]; }()"}},
    // A copy of the Entry @1.
    {"copy",
     {"@1", "Entry(@1)", "same(@1)", "(t < 0 ? Entry{} : @1)", "+@1", "[=] { return @1; }()",
      "[&] { Entry @0; memcpy(&@0, &@1, sizeof @0); return @0; }()",
      "[&] { __shared__ Entry @0[64]; @0[t] = @1; return @0[t]; }()",
      "__builtin_bit_cast(Entry, @1)"}},
    {"tag",
     {"(@1).tag", "static_cast<int>((@1).tag)", "[](const Entry& e) { return e.tag; }(@1)", "!(@1)",
      "[](Entry e) { return *reinterpret_cast<char*>(&e); }(@1)",
      "[](Entry e) { auto [a, b] = e; return a; }(@1)"}},
    {"barrier", {"__syncthreads();", "BARRIER;", "barrier();", "(void)__syncthreads_count(1);"}},
    {"fence", {"__threadfence();", "__threadfence_block();", "fence();"}},
    // Defines the kernel @1 with the body @2, which knows `data` and `t`.
    {"kernel",
     {"__global__ void @1(int* data) { const int t = threadIdx.x; @2 }",
      "static void __global__ __launch_bounds__(64) @1(int* data) { int t(threadIdx.x); @2 }",
      "__global__ auto @1(int* data) -> void { [=, t = int(threadIdx.x)] { @2 }(); }",
      "template <class T> __global__ void @1(T* data) { const T t = threadIdx.x; @2 }",
      "__device__ __forceinline__ void @0(int* data, int t) noexcept { @2 } "
      "__global__ void @1(int* data) { @0(data, threadIdx.x); }",
      "struct @0 { int t; __device__ @0(int* data) : t{int(threadIdx.x)} { @2 } }; "
      "__global__ void @1(int* data) { @0{data}; }",
      "struct @0 { int* data; __device__ void operator()(int t) const; }; "
      "__device__ void @0::operator()(int t) const { @2 } "
      "__global__ void @1(int* data) { @0{data}(threadIdx.x); }"}}};
// NOLINTEND(bugprone-suspicious-missing-comma)

const std::string prelude = R"(#include <cstdint>
#define STEP(n) n = n + 1
#define REPEAT(i, n) for (int i = 0; i < n; ++i)
#define DECLARE(type, name) type name
#define SHARED(name) __shared__ int name[64]
#define BARRIER do { __syncthreads(); } while (0)
typedef int Number, Four[4];
template <class T> using Same = T;
struct Below {
  int n;
  __device__ Below begin() const { return {0}; }
  __device__ Below end() const { return *this; }
  __device__ int operator*() const { return n; }
  __device__ void operator++() { ++n; }
  __device__ bool operator!=(Below other) const { return n != other.n; }
};
int* zeros() { int* data; cudaMalloc(&data, 512); cudaMemset(data, 0, 512); return data; }
)";

// A line gives a finding once, so each kernel has its own copy of these.
const std::string helpers = R"(
template <class T> __device__ void add(T& to, int value) { to = to + value; }
template <class T> __device__ T plus(T a, int b) { return a + b; }
template <class T> __device__ T& at(T* values, int i) { return values[i]; }
template <class F> __device__ void repeat(int n, F f) { for (int i = 0; i < n; ++i) f(i); }
template <class F> __device__ void await(F holds) { while (!holds()) {} }
struct Cell {
  int value;
  __device__ explicit operator int() const { return value; }
  __device__ int operator()() const { return value; }
};
__device__ Cell operator*(Cell a, const Cell& b) { return {a.value * b.value}; }
__device__ int operator-(const Cell& a) { return -a.value; }
struct Entry { char tag; int id; };
__device__ Entry operator+(const Entry& e) { return e; }
__device__ bool operator!(Entry e) { return e.tag == 0; }
template <class T> __device__ T same(T value) { return value; }
__device__ void barrier() { __syncthreads(); }
__device__ void fence() { __threadfence(); }
)";

// One block of 64 threads runs the body. `$either«a¦b»` is a in the sound twin, and b otherwise.
struct Kernel {
  std::string fault, body;
};

const Kernel kernels[] = {
    {"race on shared memory",
     "$shared«s» $at«s¦t» = t; $either«$barrier«»¦» data[t] = $at«s¦63 - t»;"},
    {"race on shared memory",
     "$shared«s» volatile int* v = s; v[t] = 1; $barrier«» $if«t == 0¦v[9] = 5;» "
     "$either«__syncwarp();¦» int sum = 0; if (t < 32) { $count«i¦12¦$add«sum¦$at«v¦i»»» } "
     "data[t] = sum;"},
    {"race on global memory",
     "volatile int* flag = data; if (t == 0) { $await«*flag != 0» $fence«» data[2] = data[1]; } "
     "if (t == 40) { data[1] = 7; $either«$fence«»¦» atomicExch(data, 1); }"},
    {"race on global memory",
     "volatile int* flag = data; if (t == 0) { data[1] = 7; $fence«» *flag = 1; } "
     "if (t == 40) { $await«$at«flag¦0» == 1» $either«$fence«»¦» data[2] = data[1]; }"},
    {"race on global memory",
     "if (t % 32 == 0) { $await«atomicCAS(data, 0, 1) == 0» $either«$fence«»¦» "
     "$add«data[1]¦1» $fence«» atomicExch(data, 0); }"},
    {"wait that never ends",
     "volatile int* flag = data; if (t == 0) { $await«*flag == 1» } "
     "$if«t == $either«40¦64»¦*flag = 1;»"},
    {"barrier not reached by every thread", "$count«i¦2¦$if«i == $either«1¦t % 2»¦$barrier«»»»"},
    {"uninitialised read of a local variable",
     "$number«sum» $either«sum = 0;¦» $count«i¦3¦$add«sum¦i»» data[t] = sum;"},
    {"uninitialised read of a local variable",
     "$number«left» $if«t $either«>=¦>» 0¦left = t;» $add«data[t]¦left»"},
    {"uninitialised read of a local variable",
     "$array«own» $count«i¦$either«4¦3»¦$at«own¦i» = i;» $add«data[t]¦$at«own¦t % 4»»"},
    {"array index out of bounds",
     "$array«own» $count«i¦$either«4¦5»¦$at«own¦i» = i;» data[t] = own[3];"},
    {"array index out of bounds",
     "__shared__ Cell s[16][4]; s[t / 4][t % 4] = {t}; $barrier«» $add«data[t]¦$cell«s¦t % "
     "15¦$either«3¦4»»»"},
    {"array index out of bounds",
     "Cell own[2][2] = {}; $add«data[t]¦$cell«own¦1¦$either«t % 2¦t % 2 - 1»»»"},
    {"uninitialised read of",
     "Entry e; e.id = t; $either«e.tag = 1;¦» const Entry f = $copy«e»; data[t] = f.id + "
     "$tag«$copy«f»»;"},
    {"shared access out of bounds",
     "$shared«s» int* p = s; $count«i¦$either«64¦65»¦$if«t == 0¦$at«p¦i» = i;»»"}};

class Speller {
 public:
  std::string spell(const std::string& text, bool faulty) {
    const std::size_t start = text.find('$');
    if (start == std::string::npos) return text;
    std::size_t at = text.find(open, start);
    const std::string rule = text.substr(start + 1, at - start - 1);
    Strings arguments = read_arguments(text, at);
    arguments.insert(arguments.begin(), "name" + std::to_string(names_++));
    const std::string chosen =
        rule == "either" ? arguments.at(faulty ? 2 : 1) : with_arguments(next_of(rule), arguments);
    return text.substr(0, start) + spell(chosen + text.substr(at), faulty);
  }

 private:
  static inline const std::string open = "«", between = "¦", close = "»";

  // Leaves `at` after the closing mark.
  static Strings read_arguments(const std::string& text, std::size_t& at) {
    const auto meets = [&](const std::string& mark) {
      return text.compare(at, mark.size(), mark) == 0;
    };
    Strings arguments(1);
    at += open.size();
    for (int depth = 0; depth > 0 || !meets(close);) {
      if (depth == 0 && meets(between)) {
        arguments.emplace_back();
        at += between.size();
        continue;
      }
      depth += static_cast<int>(meets(open)) - static_cast<int>(meets(close));
      arguments.back() += text.at(at++);
    }
    at += close.size();
    return arguments;
  }

  static std::string with_arguments(const std::string& spelling, const Strings& arguments) {
    std::string text;
    for (std::size_t i = 0; i < spelling.size(); ++i) {
      text += spelling[i] == '@' ? arguments.at(spelling[++i] - '0') : spelling.substr(i, 1);
    }
    return text;
  }

  const std::string& next_of(const std::string& rule) {
    const Strings& choices = spellings.at(rule);
    return choices[random_() % choices.size()];
  }

  std::mt19937 random_{1U + static_cast<unsigned>(GTEST_FLAG_GET(random_seed))};
  int names_ = 0;
};

// --gtest_random_seed=N tries other spellings.
TEST(Checker, GivesEverySpellingTheSameVerdict) {
  constexpr int spellings_of_each = 12;
  Speller speller;
  Strings sources;
  std::vector<std::set<std::string>> expected;
  std::ostringstream program;
  std::ostringstream launches;
  for (const Kernel& kernel : kernels) {
    for (int i = 0; i < spellings_of_each; ++i) {
      const bool faulty = i % 3 != 0;
      const std::size_t number = sources.size();
      sources.push_back(speller.spell("$kernel«kernel¦" + kernel.body + "»", faulty));
      expected.push_back(faulty ? std::set{kernel.fault} : std::set<std::string>{});
      program << "#line 1 \"" << number << "\"\nnamespace k" << number << " {" << helpers
              << sources.back() << "}\n";
      launches << "k" << number << "::kernel<<<1, 64, 256>>>(zeros());\n";
    }
  }
  const Outcome outcome = check_text(
      prelude + program.str() + "int main() {\n" + launches.str() + "}", "--timeout 20", "a.cu");
  ASSERT_EQ(outcome.status, 1) << outcome.err;

  std::vector<std::set<std::string>> found(sources.size());
  for (const auto& [heading, text] : findings_in(outcome)) {
    const std::size_t k = std::stoul(heading);
    const std::string kind = heading.substr(heading.rfind(": ") + 2);
    const std::string& fault =
        kernels[k / spellings_of_each].fault;  // It may be a kind's first words.
    found.at(k).insert(kind.rfind(fault, 0) == 0 ? fault : kind);
  }
  for (std::size_t k = 0; k < sources.size(); ++k) EXPECT_EQ(found[k], expected[k]) << sources[k];
}

}  // namespace
