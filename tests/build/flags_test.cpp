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

TEST_F(CompilerFlags, NvccsMacrosFollowItsFlags) {
  EXPECT_EQ(expanded("A B C", R"(-DA=2,B '-DC=3\,D')"), "2 1 3,D\n");
  EXPECT_EQ(expanded("A B", "-DA=int,B", "a.hip"), "int,B B\n");
  const std::string text = "__CUDACC_RDC__ __CUDACC_DEBUG__ CUDA_API_PER_THREAD_DEFAULT_STREAM";
  EXPECT_EQ(expanded(text, "-g -rdc=false --default-stream legacy"), text + "\n");
  EXPECT_EQ(expanded(text, "-G -rdc=true --default-stream per-thread"), "1 1 1\n");
  EXPECT_EQ(expanded("__CUDA_ARCH_LIST__", "-gencode arch=compute_86,code=sm_86 -arch=sm_75"),
            "750,860\n");
}

TEST_F(CompilerFlags, CMayCallTheRuntimeAndTheVersionsAgree) {
  write("c.c", R"(#include <cuda_runtime_api.h>
    int first_of(const int* data) {
      int value = 0;
      return cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost) == cudaSuccess ? value : -1;
    })");
  write("a.cu", R"(#include <cuda.h>
    #include <cuda_bf16.h>
    #include <cuda_fp16.h>
    extern "C" int first_of(const int* data);
    __global__ void k(int* out) {
    #ifdef __CUDA_ARCH__
      *out = __CUDA_ARCH__ + __hisinf(CUDART_INF_FP16) + int(CUDART_ONE_BF16);
    #endif
    }
    int main() {
      int *out, version;
      cudaMalloc(&out, 4);
      k<<<1, 1>>>(out);
      cudaRuntimeGetVersion(&version);
      printf("%d %d %d\n", first_of(out), version == CUDART_VERSION, version == CUDA_VERSION);
    })");
  const Outcome outcome =
      shell("kernelcheck --no-counts a.cu c.c -gencode arch=compute_75,code=sm_86");
  EXPECT_EQ(outcome.out, "752 1 1\n") << outcome.err;
}

TEST_F(CompilerFlags, AmdsModelsGiveHipsValues) {
  write("a.hip", R"(#include <hip/hip_fp16.h>
    __global__ void k() {
      printf("%d %g %g\n", half2(1, 2) != half2(1, 3), __powf(-2, 2), __fdividef(3e38F, 2e38F));
    }
    int main() { k<<<1, 1>>>(); })");
  EXPECT_EQ(shell("kernelcheck --no-counts a.hip --arch gfx942").out, "1 4 1.5\n");
}

TEST_F(CompilerFlags, CMakeFindsWhatTheToolkitsHave) {
  write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.24)
    project(p LANGUAGES CUDA)
    find_package(CUDA REQUIRED)
    find_package(CUDAToolkit REQUIRED)
    find_package(hipcub REQUIRED)
    cuda_select_nvcc_arch_flags(flags 7.5 8.6+PTX)
    if(TARGET CUDA::nvtx3 AND TARGET hip::hipcub AND EXISTS "${CUDAToolkit_BIN_DIR}/kernelcheck-cc")
      message("${CMAKE_CUDA_ARCHITECTURES} ${flags}")
    endif())");
  EXPECT_EQ(shell("CUDAARCHS=80 cmake -B build "
                  "\"-DCMAKE_TOOLCHAIN_FILE=$(kernelcheck --toolchain)\"")
                .err,
            "80 -gencode;arch=compute_75,code=sm_75;-gencode;arch=compute_86,code=sm_86\n");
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
      {"-lcufft", "cannot model vendor libraries (-lcufft)"},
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
      {"#include <cufft.h>", "vendor libraries (<cufft.h>)"},
      {"#include <thrust/sort.h>",
       "CUB, Thrust and libcu++ until `make setup` has installed CCCL 2.8 or later "
       "(<thrust/sort.h>)"},
      {"#include <hipcub/hipcub.hpp>\nint main() { hipcub::DeviceScan::InclusiveSum(); }",
       "DeviceScan of hipCUB"}};
  for (const auto& [text, feature] : cases) {
    write("a.cu", text);
    EXPECT_CONTAINS(shell("KERNELCHECK_CCCL=/none kernelcheck a.cu").err,
                    std::string("error: the checker cannot model ") + feature + "\n");
  }
}

}  // namespace
