// The flags of nvcc and hipcc, as kernelcheck and kernelcheck-cc take them.
#include <string>
#include <utility>

#include "installed.hpp"

namespace {

struct CompilerFlags : Installed {
  // What the preprocessor makes of the text.
  std::string expanded(const std::string& text, const std::string& flags,
                       const char* file = "a.cu") {
    write(file, "\nRESULT " + text + "\n");
    const Outcome outcome =
        shell("kernelcheck-cc -E " + flags + " " + file + " | sed -n 's/^RESULT //p'");
    EXPECT_EQ(outcome.err, "") << flags;
    return outcome.out;
  }
};

TEST_F(CompilerFlags, ThoseThatMeanNothingAreAccepted) {
  EXPECT_EQ(
      expanded("__NVCC__",
               "-O3 -O 2 -lineinfo --use_fast_math -Xptxas -v --ptxas-options=-v -maxrregcount=64 "
               "-rdc=true -ccbin g++ -m64 --threads 0 -t4 -Werror all-warnings -cudart static "
               "-Wno-deprecated-gpu-targets --expt-extended-lambda -Xcudafe --diag_suppress=177 "
               "-Wall -Werror -fgpu-rdc -munsafe-fp-atomics -mllvm -amdgpu-early-inline-all=true "
               "--rocm-path=/opt/rocm -Rpass-analysis=kernel-resource-usage -lcudart_static"),
      "1\n");
}

TEST_F(CompilerFlags, ListsResponseFilesAndHostFlagsReachThePreprocessor) {
  EXPECT_EQ(expanded("A B C D", "-DA=1,B=2 --define-macro C=3,4 -D D -UD"), "1 2 3,4 D\n");
  EXPECT_EQ(expanded("A __CHAR_UNSIGNED__", "-Xcompiler -DA=5,-funsigned-char"), "5 1\n");
  write("outer flags", "\xEF\xBB\xBF\"-DA=\\\"x y\\\"\"\r\n--options-file inner\r\n");
  write("inner", "'-DB=$(b)' -std=c++20");
  EXPECT_EQ(expanded("A B __cplusplus", "'@outer flags'"), "\"x y\" $(b) 202002L\n");
}

TEST_F(CompilerFlags, TheArchitectureChoosesTheModel) {
  write("a.cu", R"(#include <cstdio>
    int main() { cudaDeviceProp gpu; cudaGetDeviceProperties(&gpu, 0); std::puts(gpu.gcnArchName); })");
  const std::pair<std::string, const char*> cases[] = {
      {"-arch compute_75", "sm_75\n"},
      {"-gencode arch=compute_86,code=[sm_86] -gencode=arch=compute_70,code=sm_70", "sm_86\n"},
      {"--generate-code=arch=compute_120,code=sm_120 -arch=sm_90a", "sm_90\n"},
      {"-x hip -include cuda_runtime.h --offload-arch=gfx1101,gfx906:xnack-", "gfx1100\n"}};
  for (const auto& [flags, model] : cases) {
    EXPECT_EQ(shell("kernelcheck --no-counts a.cu " + flags).out, model) << flags;
  }
}

TEST_F(CompilerFlags, PlainCxxGetsNoNamesOfTheRuntime) {
  const std::string text = "__HIPCC__ __CUDACC__ hipThreadIdx_x";
  EXPECT_EQ(expanded(text, "", "a.cpp"), text + "\n");
  EXPECT_EQ(expanded("__HIPCC__ __CUDACC__", "-include cuda_runtime.h", "a.cpp"),
            "__HIPCC__ __CUDACC__\n");
  EXPECT_EQ(expanded("__HIPCC__", "-include hip/hip_runtime.h", "a.cpp"), "1\n");
  EXPECT_EQ(expanded("__NVCC__", "-x cu", "a.cpp"), "1\n");
}

TEST_F(CompilerFlags, AToolkitsFolderOpenMpAndThreadsWork) {
  write("cuda/include/cuda_runtime.h", "#error the toolkit's own");
  write("mixed/cuda_runtime.h", "#error the toolkit's own");
  write("mixed/other.h", "#define THREADS 3");
  write("a.cu", R"(#include <cuda_runtime.h>
    #include <other.h>
    int main() {
      int count = 0;
    #pragma omp parallel num_threads(THREADS) reduction(+ : count)
      ++count;
      std::printf("%d\n", count);
    })");
  const Outcome outcome =
      shell("kernelcheck --no-counts -Icuda/include -isystem mixed -fopenmp -pthread a.cu");
  EXPECT_EQ(outcome.out, "3\n") << outcome.err;
}

TEST_F(CompilerFlags, RulesForMakeNameTheHeadersOfBothSides) {
  write("host.h", "");
  write("device.h", "");
  write("a.cu", "#ifdef __CUDA_ARCH__\n#include \"device.h\"\n#else\n#include \"host.h\"\n#endif");
  const std::string rules = shell("kernelcheck-cc -MM a.cu").out;
  for (const char* part : {"a.o: a.cu", "host.h", "device.h"}) EXPECT_CONTAINS(rules, part);
  EXPECT_CONTAINS(shell("kernelcheck-cc -M -MT other -MF a.rules a.cu && cat a.rules").out,
                  "other: a.cu");
}

TEST_F(CompilerFlags, BadUsageNamesTheCauseAndWritesNothing) {
  write("a.cu", "int main() {}");
  write("loop", "@loop");
  write("open", "-DA='");
  const std::pair<std::string, const char*> cases[] = {
      {"--fast", "unknown option '--fast'"},
      {"-fno-such-thing", "unknown option '-fno-such-thing'"},
      {"-Xcompiler --nonsense", "unknown option '--nonsense'"},
      {"-gencode", "-gencode needs a value"},
      {"-arch=pascal", "no model of 'pascal'"},
      {"-ptx", "cannot model -ptx"},
      {"-lcublas", "cannot model vendor libraries (-lcublas)"},
      {"@none", "cannot read the response file 'none'"},
      {"@loop", "'loop' names itself"},
      {"@open", "'open' has an unmatched quote"},
      {"-x fortran", "unknown language 'fortran'"},
      {"-o a.cu", "'a.cu' is an input"},
      {"-c a.cu -o a.o", "several sources"}};
  for (const auto& [flags, cause] : cases) {
    const Outcome outcome = shell("kernelcheck-cc a.cu " + flags);
    EXPECT_EQ(outcome.status, 2) << flags;
    EXPECT_CONTAINS(outcome.err, cause);
  }
  EXPECT_EQ(shell("ls; cat a.cu").out, "a.cu\nloop\nopen\nint main() {}");
}

TEST_F(CompilerFlags, ARefusalNamesTheHeaderOrTheClass) {
  const std::pair<const char*, const char*> cases[] = {
      {"#include <cuda/std/array>", "vendor libraries (<cuda/std/array>)"},
      {"#include <thrust/sort.h>", "vendor libraries (<thrust/sort.h>)"},
      {"#include <cub/cub.cuh>\nusing Load = cub::BlockLoad<int, 32, 1>;", "BlockLoad of CUB"},
      {"#include <hipcub/hipcub.hpp>\nint main() { hipcub::DeviceScan::InclusiveSum(); }",
       "DeviceScan of CUB"}};
  for (const auto& [text, feature] : cases) {
    write("a.cu", text);
    EXPECT_CONTAINS(shell("kernelcheck a.cu").err,
                    std::string("error: the checker cannot model ") + feature + "\n");
  }
}

}  // namespace
