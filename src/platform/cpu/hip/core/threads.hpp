// What a kernel's thread asks of the block that it runs in.
#pragma once

#include <unwind.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include <hip/core/block.hpp>
#include <hip/detail/atomics.hpp>

namespace hip_cpu {

inline Block& running_block() {
  if (Block::running == nullptr) cannot_model("a barrier or warp function outside a kernel");
  return *Block::running;
}

HIP_CPU_CORE void cannot_model(const char* feature) {
  if constexpr (observed) observer::cannot_model(feature);
  std::fprintf(stderr, "error: the cpu platform cannot model %s\n", feature);
  std::abort();
}

HIP_CPU_CORE unsigned barrier(bool vote) {
  return running_block().barrier(vote);
}
HIP_CPU_CORE void yield() {
  running_block().yield();
}
HIP_CPU_CORE void polled(const volatile void* address) {
  if (Block::running != nullptr) Block::running->polled(address);
}
HIP_CPU_CORE unsigned own_lane() {
  return running_block().lane();
}

HIP_CPU_CORE std::uint64_t hash_of_callers() {
  std::uint64_t hash = 0;
  _Unwind_Backtrace(
      [](_Unwind_Context* frame, void* so_far) {
        std::uint64_t& own = *static_cast<std::uint64_t*>(so_far);
        own = (own ^ _Unwind_GetIP(frame)) * 0x9E3779B97F4A7C15;
        return _URC_NO_REASON;
      },
      &hash);
  return hash;
}

HIP_CPU_CORE void synchronise_lanes(const Party& party) {
  running_block().meet({WarpCall::synchronise, party, 0});
}

HIP_CPU_CORE std::uint64_t shuffle_bits(const Party& party, std::uint64_t bits, unsigned lane) {
  const Warp& warp = running_block().meet({WarpCall::shuffle, party, bits});
  const bool present = lane < most_lanes && (warp.met[own_lane()] & only(lane)) != 0;
  if constexpr (observed) observer::shuffle_reads(lane, present);
  return present ? warp.offered[lane] : 0;  // Else undefined on a GPU.
}

HIP_CPU_CORE Lanes vote(const Party& party, bool yes) {
  const Warp& warp = running_block().meet({WarpCall::vote, party, yes ? 1U : 0U});
  Lanes ayes = 0;
  for (Lanes left = warp.met[own_lane()]; left != 0; left &= left - 1) {
    ayes |= warp.offered[first_of(left)] << first_of(left);
  }
  if constexpr (observed) observer::lanes_counted();
  return ayes;
}

HIP_CPU_CORE Lanes gather(const Party& party, std::uint64_t bits, std::uint64_t* of_lane) {
  const Warp& warp = running_block().meet({WarpCall::gather, party, bits});
  std::copy_n(warp.offered, most_lanes, of_lane);
  if constexpr (observed) observer::lanes_counted();
  return warp.met[own_lane()];
}

}  // namespace hip_cpu
