// The rewriter by itself: text in, text out.
#include <gtest/gtest.h>

#include <random>
#include <string>

#include "checker/rewrite/join.hpp"
#include "checker/rewrite/source.hpp"

namespace rewriter {
namespace {

std::string rewritten(const std::string& text, Side side) {
  Facts facts;
  return rewrite_source("# 1 \"k.cu\"\n" + text + "\n", {side, "/here", {}}, facts);
}

TEST(Rewriter, FindsEachDeclaredName) {
  const std::pair<const char*, const char*> cases[] = {
      {"alignas(16) const float a[4], *b = f<1, 2>(x), (*c)[3];", "a b c "},
      {"typename T::template U<(1 > 2)> a{1, 2}, b;", "a b "},
      {"struct { int x; } a;", "a "},
      {"unsigned long (*a)(int), b = x < y, c;", "a b c "},
      {"f(a);", ""},
      {"a = b * c;", ""},
      {"return a;", ""}};
  for (const auto& [statement, expected] : cases) {
    const Tokens t(std::string("# 1 \"k.cu\"\n") + statement + "\n");
    std::string names;
    for (const Declarator& one : parse_declarators(t, parse_specifiers(t, 1))) {
      names += std::string(t.text(one.name)) + " ";
    }
    EXPECT_EQ(names, expected) << statement;
  }
}

TEST(Rewriter, MakesALaunchACallOfAStub) {
  const std::string text = rewritten(
      "template <int n> __global__ void k(int*, float x) { body; }\n"
      "void f() { k<1 < 2><<<1, 2>>>(0, 1); }",
      Side::host);
  EXPECT_FALSE(contains(text, "body"));
  EXPECT_TRUE(contains(text, ", x);")) << text;
  EXPECT_TRUE(contains(text, "(::kernelcheck::Configuration(\"/here/k.cu\", 2, ")) << text;
  EXPECT_TRUE(contains(text, "1, 2), k<1 < 2>(0, 1));")) << text;
}

// What does not compile is the compiler's to report.
TEST(Rewriter, KeepsEveryLineOfAnyText) {
  const char* const words[] = {
      "__global__", "__device__", "__shared__", "extern",   "void", "int",
      "k",          "(",          ")",          "{",        "}",    "[",
      "]",          "<",          ">",          "<<<",      ">>>",  ";",
      ",",          "=",          ":",          "for",      "do",   "while",
      "if",         "else",       "struct",     "template", "*",    "\n",
      "case",       "asm",        "operator",   "::",       "try",  "__hip_cpu_launch"};
  std::mt19937 random(1);
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = "__global__ void k() {";
    while (random() % 30 != 0) (text += words[random() % std::size(words)]) += ' ';
    text += "}";
    const std::string result = rewritten(text, Side::watched);
    EXPECT_EQ(std::count(result.begin(), result.end(), '\n'),
              std::count(text.begin(), text.end(), '\n') + 2)
        << text;
    EXPECT_FALSE(rewritten(text, Side::host).empty());
  }
}

std::string function(const std::string& name, unsigned long tag, const std::string& body) {
  return "\t.section .text." + name + ",\"ax\"\n\t.align " + std::to_string(tag) + "\n\t.globl " +
         name + "\n" + name + ":\n\t.loc 1 7 1\n" + body;
}

TEST(Rewriter, KeepsOnlyWhatKernelsReachAndRefusesHostFunctions) {
  for (const Tag tag : {device_tag, host_tag}) {
    Assembly host(function("_Z1kv", 2, "\tleaq _ZZ1kvE18kernelcheck_kernel(%rip), %rdi\n"));
    Assembly watched("\t.file 1 \"k.cu\"\n" + function("_Z1kv", device_tag, "\tcall _Z1fv\n") +
                     function("_Z1fv", tag, "\tcall *__tsan_read4@GOTPCREL(%rip)\n") +
                     function("main", host_tag, "\tcall *puts@GOTPCREL(%rip)\n"));
    Assembly fast("");
    Facts facts;
    try {
      const Target target{hip_cpu::models[0], false, true, false, "/src", "/here", "1"};
      const std::string text = Join(host, watched, fast, target, facts).write(Side::watched);
      EXPECT_EQ(tag, device_tag);
      EXPECT_TRUE(contains(text, "call _Z1fv.watched\n"));
      EXPECT_TRUE(contains(text, "kernelcheck_read4"));
      EXPECT_FALSE(contains(text, "puts"));
    } catch (const std::runtime_error& error) {
      EXPECT_EQ(tag, host_tag);
      EXPECT_STREQ(error.what(), "k.cu:7: error: a kernel calls the host function f");
    }
  }
}

}  // namespace
}  // namespace rewriter
