// AMD's builtins, and hipCUB on 64 lanes. The values are from AMD's manuals, not from a GPU.
// options: --offload-arch=gfx942
#include <hipcub/hipcub.hpp>

#include "cases.hpp"

using Halves = _Float16 __attribute__((ext_vector_type(4)));
using Floats = float __attribute__((ext_vector_type(4)));
using WideFloats = float __attribute__((vector_size(64)));

CASE(lanes_read_one_another, 1, 64, 0) {
  assert(__builtin_amdgcn_readlane(3 * t, 41) == 123);
  if (t >= 5) assert(__builtin_amdgcn_readfirstlane(t) == 5);
  assert(__builtin_amdgcn_ds_bpermute(4 * (t + 1), t) == (t + 1) % 64);
  assert(__builtin_amdgcn_ds_permute(4 * (t / 2), t) == (t < 32 ? 2 * t + 1 : 0));
  assert(__builtin_amdgcn_ds_swizzle(t, 0x401F) == (t ^ 16));
  assert(__builtin_amdgcn_ds_swizzle(t, 0x801B) == (t ^ 3));
  assert(__builtin_amdgcn_mov_dpp(t, 0x111, 15, 15, true) == (t % 16 == 0 ? 0 : t - 1));
  assert(__builtin_amdgcn_update_dpp(-1, t, 0x142, 10, 15, false) ==
         (t / 16 % 2 == 1 ? t / 16 * 16 - 1 : -1));
  const unsigned long long odd = __builtin_amdgcn_ballot_w64(t % 2 == 1);
  assert(__builtin_amdgcn_mbcnt_hi(odd >> 32, __builtin_amdgcn_mbcnt_lo(odd, 0)) ==
         unsigned(t) / 2);
}

CASE(a_wave_barrier_orders_one_wavefront, 1, 128, 0) {
  __shared__ int tile[128];
  // finds: race on shared memory
  tile[t] = t;
  __builtin_amdgcn_wave_barrier();
  assert(tile[t ^ 63] == (t ^ 63));
  asm volatile("s_waitcnt lgkmcnt(0)" ::: "memory");
  if (!bad) __builtin_amdgcn_s_barrier();
  data[t] = tile[t ^ 64];
}

__device__ float a_at(int row, int k) {
  return float((row * 7 + k * 3) % 11 - 5);
}
__device__ float b_at(int k, int column) {
  return float((k * 5 + column) % 13 - 6);
}
__device__ float product_at(int row, int column, int depth) {
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += a_at(row, k) * b_at(k, column);
  return sum;
}

CASE(matrix_cores, 1, 64, 0) {
  Halves a, b;
  for (int k = 0; k < 4; ++k)
    a[k] = a_at(t % 16, t / 16 * 4 + k), b[k] = b_at(t / 16 * 4 + k, t % 16);
  const Floats of_halves = __builtin_amdgcn_mfma_f32_16x16x16f16(a, b, Floats{1, 1, 1, 1}, 0, 0, 0);
  const Floats of_floats = __builtin_amdgcn_mfma_f32_16x16x4f32(
      a_at(t % 16, t / 16), b_at(t / 16, t % 16), Floats{}, 0, 0, 0);
  const WideFloats wide = __builtin_amdgcn_mfma_f32_32x32x2f32(
      a_at(t % 32, t / 32), b_at(t / 32, t % 32), WideFloats{}, 0, 0, 0);
  for (int r = 0; r < 4; ++r) {
    assert(of_halves[r] == 1 + product_at(t / 16 * 4 + r, t % 16, 16));
    assert(of_floats[r] == product_at(t / 16 * 4 + r, t % 16, 4));
  }
  for (int r = 0; r < 16; ++r)
    assert(wide[r] == product_at(r / 4 * 8 + t / 32 * 4 + r % 4, t % 32, 2));
}

CASE(an_unset_factor, 1, 64, 0) {
  __shared__ float tile[64];
  if (!bad || t != 9) tile[t] = 1;
  // finds: uninitialised read of shared memory
  const Floats sum = __builtin_amdgcn_mfma_f32_16x16x4f32(tile[t], 1, Floats{}, 0, 0, 0);
  data[t] = sum[1] == 4;
}

CASE(hipcub_on_64_lanes, 1, 192, 0) {
  using Scan = hipcub::BlockScan<int, 192>;
  using Reduce = hipcub::WarpReduce<int>;
  __shared__ Scan::TempStorage for_scan;
  __shared__ Reduce::TempStorage for_reduce[3];
  int place = 0;
  Scan(for_scan).ExclusiveSum(1, place);
  const int lanes = Reduce(for_reduce[t / 64]).Sum(1);
  assert(place == t && (t % 64 != 0 || lanes == 64));
}

CASES_MAIN
