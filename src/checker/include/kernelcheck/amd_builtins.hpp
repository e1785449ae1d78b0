// AMD's compiler builtins, as functions. They follow AMD's instruction set manuals.
#pragma once

#include <hip/hip_runtime.h>

#include <kernelcheck/instructions.hpp>

#define KERNELCHECK_HERE int line = __builtin_LINE()

template <typename T>
__device__ T __builtin_amdgcn_readlane(T value, int lane, KERNELCHECK_HERE) {
  return hip_cpu::shuffle(hip_cpu::converged(line), value, unsigned(lane) % HIP_CPU_LANES);
}
template <typename T>
__device__ T __builtin_amdgcn_readfirstlane(T value, KERNELCHECK_HERE) {
  return __builtin_amdgcn_readlane(value, __builtin_ctzll(__activemask(line)), line);
}

// These two name a lane by four times its number. Of lanes that send to one place, the last wins.
inline __device__ int __builtin_amdgcn_ds_bpermute(int from, int value, KERNELCHECK_HERE) {
  return __builtin_amdgcn_readlane(value, from >> 2, line);
}
inline __device__ int __builtin_amdgcn_ds_permute(int to, int value, KERNELCHECK_HERE) {
  std::uint64_t goals[hip_cpu::most_lanes] = {};
  const hip_cpu::Lanes active =
      hip_cpu::gather(hip_cpu::converged(line), unsigned(to) / 4 % HIP_CPU_LANES, goals);
  int sender = HIP_CPU_LANES - 1;
  while (sender >= 0 && ((active >> sender & 1) == 0 || goals[sender] != __lane_id())) --sender;
  const int sent = __builtin_amdgcn_readlane(value, sender >= 0 ? sender : int(__lane_id()), line);
  return sender >= 0 ? sent : 0;
}

inline __device__ int __builtin_amdgcn_ds_swizzle(int value, int pattern, KERNELCHECK_HERE) {
  if (pattern >= 0xC000) hip_cpu::cannot_model("ds_swizzle's rotations and FFT patterns");
  const int lane = int(__lane_id());
  const int from = pattern >= 0x8000
                       ? lane / 4 * 4 + (pattern >> lane % 4 * 2 & 3)
                       : lane / 32 * 32 + (((lane & pattern) | pattern >> 5) ^ pattern >> 10) % 32;
  return __builtin_amdgcn_readlane(value, from, line);
}

namespace kernelcheck {

// The lane that a DPP control reads, or -1. A row is 16 lanes.
inline __device__ int dpp_source(int control, int lane) {
  const int row = lane / 16 * 16, place = lane % 16, distance = control % 16;
  if (control < 0x100) return lane / 4 * 4 + (control >> lane % 4 * 2 & 3);
  if (control < 0x110) return place + distance < 16 ? lane + distance : -1;
  if (control < 0x120) return place >= distance ? lane - distance : -1;
  if (control < 0x130) return row + (place + 16 - distance) % 16;
  if (control == 0x140 || control == 0x141) return lane ^ (control == 0x140 ? 15 : 7);
  if (control == 0x142) return row - 1;
  if (control == 0x143) return lane >= 32 ? 31 : -1;
  hip_cpu::cannot_model("this DPP control");
}

template <unsigned side, unsigned k, Number type, typename Factor, typename Sum>
__device__ Sum mfma(Factor a, Factor b, Sum c, int broadcasts) {
  static_assert(sizeof a * 8 * 64 == side * k * bits_of(type) && sizeof c * 16 == side * side,
                "an operand has the wrong size");
  if (broadcasts != 0) hip_cpu::cannot_model("an MFMA that broadcasts or permutes its operands");
  kernelcheck_multiply(&c, &a, &b, &c, side, side, k, Number::f32, type, type, Number::f32,
                       Layout::amd);
  return c;
}

}  // namespace kernelcheck

template <typename T>
__device__ T __builtin_amdgcn_update_dpp(T old, T value, int control, int rows, int banks,
                                         bool zeros, KERNELCHECK_HERE) {
  const int lane = int(__lane_id()), from = kernelcheck::dpp_source(control, lane);
  const hip_cpu::Lanes active = __activemask(line);
  const bool exists = from >= 0 && (active >> from & 1) != 0;
  const T read = __builtin_amdgcn_readlane(value, exists ? from : lane, line);
  if ((rows >> lane / 16 & banks >> lane / 4 % 4 & 1) == 0) return old;
  return exists ? read : zeros ? T{} : old;
}
template <typename T>
__device__ T __builtin_amdgcn_mov_dpp(T value, int control, int rows, int banks, bool zeros,
                                      KERNELCHECK_HERE) {
  T undefined;
  return __builtin_amdgcn_update_dpp(undefined, value, control, rows, banks, zeros, line);
}

inline __device__ unsigned long long __builtin_amdgcn_ballot_w64(bool yes, KERNELCHECK_HERE) {
  return __ballot(yes, line);
}
inline __device__ unsigned __builtin_amdgcn_ballot_w32(bool yes, KERNELCHECK_HERE) {
  return unsigned(__ballot(yes, line));
}
inline __device__ unsigned __builtin_amdgcn_mbcnt_lo(unsigned mask, unsigned start) {
  return start + __builtin_popcountll(mask & ((1ULL << __lane_id()) - 1));
}
inline __device__ unsigned __builtin_amdgcn_mbcnt_hi(unsigned mask, unsigned start) {
  return start + __builtin_popcountll(mask & ((1ULL << __lane_id()) - 1) >> 32);
}
constexpr unsigned __builtin_amdgcn_wavefrontsize() {
  return HIP_CPU_LANES;
}

inline __device__ void __builtin_amdgcn_s_barrier() {
  __syncthreads();
}
inline __device__ void __builtin_amdgcn_wave_barrier(KERNELCHECK_HERE) {
  hip_cpu::synchronise_lanes(hip_cpu::converged(line));
}

// The scope is "" for the system, "agent", "workgroup", "wavefront" or "singlethread".
template <typename... Spaces>
__device__ void __builtin_amdgcn_fence(int order, const char* scope, Spaces... /*spaces*/) {
  using hip_cpu::Scope;
  const Scope reach = scope[0] == 'a'                      ? Scope::device
                      : scope[0] == 'w' && scope[1] == 'o' ? Scope::block
                      : scope[0] == '\0'                   ? Scope::system
                                                           : Scope::thread;
  hip_cpu::fence(reach, hip_cpu::ordered::acquires(order), hip_cpu::ordered::releases(order));
}

inline __device__ void __builtin_amdgcn_s_sleep(int /*time*/) {
  hip_cpu::yield();
}
inline __device__ void __builtin_amdgcn_s_waitcnt(int /*counts*/) {}
inline __device__ void __builtin_amdgcn_s_setprio(int /*priority*/) {}
inline __device__ void __builtin_amdgcn_sched_barrier(int /*mask*/) {}
inline __device__ void __builtin_amdgcn_sched_group_barrier(int /*mask*/, int /*size*/,
                                                            int /*group*/) {}

#define KERNELCHECK_MFMA(name, side, k, type, Factor)                                            \
  template <typename Sum>                                                                        \
  __device__ Sum __builtin_amdgcn_mfma_f32_##name(Factor a, Factor b, Sum c, int cbsz, int abid, \
                                                  int blgp) {                                    \
    return kernelcheck::mfma<side, k, kernelcheck::Number::type>(a, b, c, cbsz | abid | blgp);   \
  }
#define KERNELCHECK_FOUR(Type) Type __attribute__((vector_size(8)))
KERNELCHECK_MFMA(16x16x4f32, 16, 4, f32, float)
KERNELCHECK_MFMA(32x32x2f32, 32, 2, f32, float)
KERNELCHECK_MFMA(16x16x16f16, 16, 16, f16, KERNELCHECK_FOUR(_Float16))
KERNELCHECK_MFMA(32x32x8f16, 32, 8, f16, KERNELCHECK_FOUR(_Float16))
KERNELCHECK_MFMA(16x16x16bf16_1k, 16, 16, bf16, KERNELCHECK_FOUR(short))
KERNELCHECK_MFMA(32x32x8bf16_1k, 32, 8, bf16, KERNELCHECK_FOUR(short))
#undef KERNELCHECK_FOUR
#undef KERNELCHECK_MFMA
#undef KERNELCHECK_HERE
