// Programs too large to watch whole. The first argument names one; a second brings in its fault.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

template <typename T>
T* unwritten(std::size_t count) {
  T* data = nullptr;
  if (cudaMalloc(&data, count * sizeof(T)) != cudaSuccess) std::exit(9);
  return data;
}

template <typename T>
T fetch(const T* data) {
  T value{};
  cudaMemcpy(&value, data, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

__device__ int own_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

__global__ void fill(int* out, int count, int value) {
  if (own_index() < count) out[own_index()] = value;
}

int* filled(int count, int value) {
  int* const data = unwritten<int>(count);
  fill<<<(count + 255) / 256, 256>>>(data, count, value);
  return data;
}

__global__ void add(int* out, const int* in, int count) {
  const int i = own_index();
  if (i < count) out[i] = in[i] + 2;  // @last block
}
int last_block(bool bad) {
  const int count = (1 << 24) + 1;
  int* const out = unwritten<int>(count);
  add<<<count / 128 + 1, 128>>>(out, filled(count, 1), bad ? count + 1 : count);
  return fetch(out + count / 3);
}

__global__ void shade(int* image, int side, bool bad) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int col = own_index();
  const bool forgets = bad && blockIdx.x == 0 && blockIdx.y + 1 == gridDim.y;
  if (col < side && (row < side || forgets)) image[row * side + col] = 4;  // @corner
}
int corner(bool bad) {
  const int side = 4001;
  int* const image = unwritten<int>(side * side);
  shade<<<dim3(side / 16 + 1, side / 16 + 1), dim3(16, 16)>>>(image, side, bad);
  return fetch(image + 1234 * side + 2345);
}

__global__ void overlap(int* out, int step) {
  out[blockIdx.x * step + threadIdx.x] = threadIdx.x;  // @neighbours
}
int neighbours(bool bad) {
  int* const out = unwritten<int>(1 << 24);
  overlap<<<1 << 16, 256>>>(out, bad ? 255 : 256);
  return fetch(out + 256 * 999 + 5);
}

template <int version>
__global__ void sum(int* out, const int* in, bool bad) {
  extern __shared__ int sums[];
  sums[threadIdx.x] = in[own_index()];
  __syncthreads();
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];  // @late kernel
    if (!bad || version < 3 || step > 16) __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = sums[0];
}
__global__ void divide(int* out, const int* by) {
  out[own_index()] = 1280 / by[own_index()];
}
// Each repeat writes a fresh buffer, and the last one is then read by another kernel.
int late_kernel(bool bad) {
  const int blocks = 1 << 12;
  const int* const in = filled(blocks * 128, 1);
  int* sums = nullptr;
  for (const auto kernel : {sum<1>, sum<2>, sum<3>}) {
    for (int repeat = 0; repeat < 300; ++repeat) {
      cudaFree(sums);
      sums = unwritten<int>(blocks);
      kernel<<<blocks, 128, 128 * sizeof(int)>>>(sums, in, bad);
    }
  }
  int* const out = unwritten<int>(blocks);
  divide<<<blocks / 128, 128>>>(out, sums);
  return fetch(out + 77);
}

__global__ void number(int* places, int count, int shift) {
  places[count - 1 - own_index()] = (own_index() * 5LL + 12345) % count + shift;
}
__global__ void scatter(int* out, const int* places) {
  out[places[own_index()]] = 7;  // @computed indices
}
int computed_indices(bool bad) {
  const int count = 1 << 23;
  int* const places = filled(count, -1);
  int* const out = unwritten<int>(count);
  number<<<count / 256, 256>>>(places, count, bad ? -20000 : 0);
  scatter<<<count / 256, 256>>>(out, places);
  return fetch(out + count / 2);
}

// A launch of so many blocks is always left out.
constexpr unsigned too_many = 1 << 28;

// Every place is out of bounds until all the repeats have run.
__global__ void move_on(int* places, unsigned blocks) {
  if (blockIdx.x < blocks) places[own_index()] += 1 << 20;
}
__global__ void gather(int* out, const int* in, const int* places) {
  out[own_index()] = in[places[own_index()]];
}
int indices_from_repeats(bool /*bad*/) {
  const int count = 1 << 20;
  const int repeats = 100;
  int* const places = filled(count, -repeats * (1 << 20));
  for (int repeat = 0; repeat < repeats; ++repeat) move_on<<<too_many, 256>>>(places, count / 256);
  int* const out = unwritten<int>(count);
  gather<<<count / 256, 256>>>(out, filled(16, 6), places);
  return fetch(out);
}

__global__ void one_block_crashes(int* out, unsigned which) {
  *(blockIdx.x == which ? nullptr : out + own_index()) = 8;  // @crash
}
int crash(bool bad) {
  int* const out = unwritten<int>(1 << 24);
  one_block_crashes<<<1 << 16, 256>>>(out, bad ? 23456 : 1 << 16);
  return fetch(out);
}

__global__ void tally(int* total) {
  atomicAdd(total, 1);
}
int atomics(bool /*bad*/) {
  int* const total = filled(1, 0);
  tally<<<1 << 16, 128>>>(total);
  return fetch(total);
}

__global__ void tally_for_hours(int* total, bool bad) {
  if (threadIdx.x == 0) atomicAdd(total + (bad && blockIdx.x + 1 == gridDim.x), 1);  // @cut short
}
int cut_short(bool bad) {
  int* const total = filled(1, 0);
  tally_for_hours<<<1 << 30, 256>>>(total, bad);
  return fetch(total);
}

__global__ void fill_piece(int* out) {
  out[own_index()] = 9;  // @last piece
}
int last_piece(bool bad) {
  const int piece = 100000;
  const int pieces = 300;
  int* const out = unwritten<int>(piece * pieces - (bad ? 1 : 0));
  for (int k = 0; k < pieces; ++k) fill_piece<<<piece / 100, 100>>>(out + k * piece);
  return fetch(out);
}

__global__ void add_in_strides(int* data, int count) {
  for (int i = own_index(); i <= count; i += gridDim.x * blockDim.x) data[i] += 2;  // @long loop
}
int long_loop(bool bad) {
  const int count = 100'000'000;
  int* const data = unwritten<int>(count);
  cudaMemset(data, 0, count * sizeof(int));
  add_in_strides<<<1024, 256>>>(data, bad ? count : count - 1);
  return fetch(data + count - 1);
}

__global__ void step(int* state, int* log, int number) {
  if (blockIdx.x > 0) return;
  state[threadIdx.x] += 1;
  if (threadIdx.x == 0) log[number] = state[0];  // @last repeat
}
__global__ void add_up(int* sum, const int* state, bool bad) {
  bad ? * sum += state[own_index()] : atomicAdd(sum, state[own_index()]);  // @after many steps
}
int* after_steps(int steps, int room) {
  int* const state = filled(64, 0);
  int* const log = filled(room, 0);
  for (int number = 0; number < steps; ++number) step<<<too_many, 64>>>(state, log, number);
  return state;
}
int last_repeat(bool bad) {
  return fetch(after_steps(100, bad ? 99 : 100));
}
int after_many_steps(bool bad) {
  int* const sum = filled(1, 0);
  add_up<<<1, 32>>>(sum, after_steps(3000, 3000), bad);
  return fetch(sum);
}

__global__ void count_for_ever(unsigned* count) {
  for (;;) ++*count;
}
int endless(bool /*bad*/) {
  count_for_ever<<<1, 1>>>(reinterpret_cast<unsigned*>(filled(1, 0)));
  return 0;
}

int main(int argc, char** argv) {
  const std::map<std::string, int (*)(bool)> programs = {
      {"last block", last_block},
      {"corner", corner},
      {"neighbours", neighbours},
      {"late kernel", late_kernel},
      {"computed indices", computed_indices},
      {"indices from repeats", indices_from_repeats},
      {"crash", crash},
      {"cut short", cut_short},
      {"last piece", last_piece},
      {"long loop", long_loop},
      {"last repeat", last_repeat},
      {"after many steps", after_many_steps},
      {"endless", endless},
      {"atomics", atomics}};
  const int result = programs.at(argv[1])(argc > 2);
  std::printf("result %d\n", result);
  return argv[1] == std::string("cut short") && result != 1 << 30 ? 1 : 0;
}
