// Small programs for trying what is done with a finding. The argument names one.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <string>

__global__ void reverse(int* out) {
  __shared__ int tile[4];
  const int mirrored = 3 - threadIdx.x;
  tile[threadIdx.x] = 40 + threadIdx.x;         // @write
  if (threadIdx.x == 3) *out = tile[mirrored];  // @read
}

__global__ void overrun(int* out) {
  out[4] = 1;  // @overrun
}

__global__ void allowed(int* out) {
  __shared__ int garbage;
  out[0] += 1;        // kernelcheck: allow race
  out[1] += garbage;  // kernelcheck: allow race, uninitialised
}

__global__ void allowed_in_part(int* out) {
  __shared__ int garbage;
  out[0] += garbage;                                          // kernelcheck: allow race
  printf("%.0s", "// kernelcheck: allow race"), out[1] += 1;  // @in a string
}

__global__ void count(int* out) {
  atomicAdd(out, 1);
}

int main(int, char** argv) {
  const std::string name = argv[1];
  int* data = nullptr;
  cudaMalloc(&data, 4 * sizeof(int));
  cudaMemset(data, 0, 4 * sizeof(int));
  if (name == "race" || name == "both") reverse<<<1, 4>>>(data);
  if (name == "both") overrun<<<1, 1>>>(data);
  if (name == "allowed") allowed<<<1, 2>>>(data);
  if (name == "allowed in part") allowed_in_part<<<1, 2>>>(data);
  if (name == "sound") count<<<2, 2>>>(data);
  if (name == "leak" || name == "fork") {
    char *small = nullptr, *large = nullptr;
    cudaMalloc(&small, 10);    // @small leak
    cudaMalloc(&large, 5000);  // @large leak
  }
  if (name == "fork") {
    if (fork() == 0) {
      overrun<<<1, 1>>>(data);
      _exit(0);
    }
    wait(nullptr);
  }
  if (name == "_exit" || name == "exec") reverse<<<1, 4>>>(data);
  if (name == "sound exec") count<<<1, 1>>>(data);
  if (name == "_exit") _exit(0);
  if (name == "exec" || name == "sound exec") execlp("echo", "echo", "replaced", nullptr);
  if (name == "streams") {
    cudaDeviceSynchronize();
    for (int i = 0; i < 30000; ++i) {
      cudaStream_t stream = nullptr;
      cudaStreamCreate(&stream);
      count<<<1, 1, 0, stream>>>(data);
      if (i < 15000) cudaStreamSynchronize(stream);
      cudaStreamDestroy(stream);
    }
  }
  if (name == "default stream" || name == "legacy stream") {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    cudaDeviceSynchronize();
    count<<<1, 1, 0, stream>>>(data);
    cudaMemsetAsync(data, 0, 4, name == "legacy stream" ? cudaStreamLegacy : nullptr);  // @fill
  }
  if (name == "huge") {
    void* huge = nullptr;
    std::puts(cudaGetErrorName(cudaMalloc(&huge, std::size_t{6} << 30)));
  }
  if (name == "sleep") {
    std::printf("%d\n", getpid());
    std::fflush(stdout);
    sleep(60);
  }
  cudaFree(data);
}
