// Runs a script for each of a few threads. The first argument says whether they are `blocks` or
// `threads`. In the others, each step is a letter and two digits: a place and a value.
#include <cstring>

struct Scripts {
  char steps[4][64];
};

__global__ void play(Scripts scripts, int* data, int* flags, int* seen) {
  const unsigned me = blockIdx.x + threadIdx.x;
  for (const char* step = scripts.steps[me]; *step != '\0'; step += 3) {
    const int place = step[1] - '0', value = step[2] - '0';
    if (*step == 'r') seen[me] = data[place];
    if (*step == 'w') data[place] = static_cast<int>(1 + me * 64 + (step - scripts.steps[me]));
    if (*step == 'f') __threadfence();
    if (*step == 'a') atomicAdd(flags + place, 1);
    if (*step == 'x') atomicExch(flags + place, value);
    if (*step == 'c' && atomicAdd(flags + place, 1) != value) return;
    if (*step == 't' && atomicAdd(flags + place, 0) < value) return;
    while (*step == 'u' && atomicAdd(flags + place, 0) < value) continue;
    while (*step == 'l' && atomicCAS(flags + place, 0, 1) != 0) continue;
  }
}

int main(int argc, char** argv) {
  Scripts scripts{};
  for (int i = 2; i < argc; ++i) std::strncpy(scripts.steps[i - 2], argv[i], 63);
  int* memory = nullptr;
  if (cudaMalloc(&memory, 30 * sizeof(int)) != cudaSuccess) return 9;
  if (cudaMemset(memory, 0, 30 * sizeof(int)) != cudaSuccess) return 9;
  const bool are_blocks = std::strcmp(argv[1], "blocks") == 0;
  play<<<are_blocks ? argc - 2 : 1, are_blocks ? 1 : argc - 2>>>(scripts, memory, memory + 10,
                                                                 memory + 20);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 9;
}
