// ldmatrix with rows at several distances. Each launch makes one request. The checker counts its
// passes. On a GPU the program prints them, to set beside the wavefronts that Nsight Compute
// counts.
#include "oracle.hpp"

template <int matrices>
__global__ void load_rows(u32* out, unsigned pitch, unsigned swizzle) {
  __shared__ uint4 tile[512];
  for (unsigned i = threadIdx.x; i < 512; i += 32) tile[i] = {};
  __syncwarp();
  const u32 row = shared_address(tile) + (threadIdx.x * pitch ^ threadIdx.x % 8 * swizzle);
  u32 r[4] = {};
  if (matrices == 1)
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%1];"
                 : "=r"(r[0])
                 : "r"(row)
                 : "memory");
  if (matrices == 2)
    asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                 : "=r"(r[0]), "=r"(r[1])
                 : "r"(row)
                 : "memory");
  if (matrices == 4)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(r[0]), "=r"(r[1]), "=r"(r[2]), "=r"(r[3])
                 : "r"(row)
                 : "memory");
  out[threadIdx.x] = r[0] + r[1] + r[2] + r[3];
}

// Each matrix is served by itself, in as many passes as it has rows in its busiest banks.
constexpr struct {
  unsigned matrices, pitch, swizzle, passes;
} cases[] = {{4, 16, 0, 4},   {4, 32, 0, 8}, {4, 64, 0, 16}, {4, 128, 0, 32}, {4, 144, 0, 4},
             {4, 128, 16, 4}, {2, 32, 0, 4}, {2, 48, 0, 2},  {1, 16, 0, 1},   {1, 256, 0, 8}};

int main() {
  u32* const out = managed(std::vector<u32>(32));
  for (const auto& [matrices, pitch, swizzle, passes] : cases) {
    (matrices == 1   ? load_rows<1>
     : matrices == 2 ? load_rows<2>
                     : load_rows<4>)<<<1, 32>>>(out, pitch, swizzle);
#if __has_include(<kernelcheck/tally.hpp>)
    const kernelcheck::Tally tally = kernelcheck::take_tally();
    u32 counted = 0;
    for (std::size_t i = 0; i < tally.count_total; ++i)
      counted += tally.counts[i].shared && !tally.counts[i].store ? tally.counts[i].cost : 0;
    expect("passes", &counted, {passes});
#else
    std::printf("x%u, pitch %u, swizzle %u: %u\n", matrices, pitch, swizzle, passes);
#endif
  }
  return cudaDeviceSynchronize() == cudaSuccess ? summary() : 1;
}
