// How the lanes of a warp meet. warp.hpp builds its calls from these, and the core defines them.
#pragma once

#include <cstdint>

#include <hip/detail/observer.hpp>

namespace hip_cpu {

enum class WarpCall { synchronise, shuffle, vote, gather };

inline constexpr Lanes whole_warp = ~Lanes{0};

// A call's argument, which remembers whether the program gave it fewer than 64 bits.
struct Mask {
  template <typename Given>
  constexpr Mask(Given given)
      : lanes(static_cast<Lanes>(given)), narrow(sizeof given < sizeof lanes) {}
  Lanes lanes;
  bool narrow;
};

// Who meets.
struct Party {
  enum class Kind {
    named,      // The lanes of `mask`.
    everyone,   // All that have not returned.
    converged,  // Those that reach the call together. Lanes at an earlier `line` go first.
  };
  Kind kind;
  Lanes mask = whole_warp;
  bool narrow = false;
  int line = 0;
};

constexpr Party named(Mask mask) {
  return {Party::Kind::named, mask.lanes, mask.narrow};
}
constexpr Party converged(int line) {
  return {Party::Kind::converged, whole_warp, false, line};
}
// On NVIDIA, a call without a mask names every lane. Only an observer holds a program to that.
constexpr Party unmasked([[maybe_unused]] int line) {
#if defined(HIP_CPU_OBSERVED) && !defined(__HIP_PLATFORM_AMD__)
  return {Party::Kind::everyone};
#else
  return converged(line);
#endif
}

HIP_CPU_CORE unsigned own_lane();
HIP_CPU_CORE std::uint64_t hash_of_callers();
HIP_CPU_CORE void synchronise_lanes(const Party& party);
HIP_CPU_CORE std::uint64_t shuffle_bits(const Party& party, std::uint64_t bits, unsigned lane);
HIP_CPU_CORE Lanes vote(const Party& party, bool yes);
// Fills in the value of each lane that met, and returns those lanes.
HIP_CPU_CORE Lanes gather(const Party& party, std::uint64_t bits, std::uint64_t* of_lane);

}  // namespace hip_cpu
