// One warp: what each lane waits for, and when lanes that wait for one another may go on.
#pragma once

#include <cstdint>

#include <hip/detail/party.hpp>

namespace hip_cpu {

inline unsigned first_of(Lanes lanes) {
  return static_cast<unsigned>(__builtin_ctzll(lanes));
}
inline unsigned last_of(Lanes lanes) {
  return most_lanes - 1 - static_cast<unsigned>(__builtin_clzll(lanes));
}
inline Lanes only(unsigned lane) {
  return Lanes{1} << lane;
}

struct Meeting {
  WarpCall call;
  Party party;
  std::uint64_t bits;

  [[nodiscard]] bool masked() const { return party.kind != Party::Kind::converged; }
};

struct Warp {
  bool watched = false;
  unsigned first_thread = 0;
  Lanes present = 0;
  // A lane that is in none of these is running.
  Lanes ready = 0, yielded = 0, meeting = 0, at_barrier = 0, returned = 0;

  Meeting meetings[most_lanes] = {};
  // What a lane's last meeting left: who met, and its own value, for the others to read.
  Lanes met[most_lanes] = {};
  std::uint64_t offered[most_lanes] = {};

  // Called when no lane is ready. Returns whether some are now.
  bool settle_meetings() {
    Lanes stuck = 0;
    for (Lanes left = meeting; left != 0; left &= meeting & ~stuck) {
      const unsigned lane = first_of(left);
      const Lanes came = meetings[lane].masked() ? came_to(lane) : only(lane);
      if (meetings[lane].masked() && missing_from(lane, came) == 0) {
        release(came);
      } else {
        stuck |= came;
      }
    }
    if (ready != 0 || yielded != 0 || meeting == 0) return ready != 0;
    Lanes lanes = earliest_without_mask();
    if (lanes == 0) {  // A GPU might hang here. Those who came go on without the others.
      const unsigned lane = first_of(meeting);
      lanes = came_to(lane);
      if constexpr (observed) {
        if (watched) observer::lanes_never_arrive(*this, lane, missing_from(lane, lanes));
      }
    }
    release(lanes);
    return true;
  }

 private:
  [[nodiscard]] Lanes came_to(unsigned lane) const {
    const Meeting& own = meetings[lane];
    Lanes came = 0;
    for (Lanes left = meeting & own.party.mask; left != 0; left &= left - 1) {
      const Meeting& other = meetings[first_of(left)];
      if (other.call == own.call && other.party.mask == own.party.mask) came |= left & -left;
    }
    return came | only(lane);
  }

  // NVIDIA waits for no lane that has returned. AMD wants a mask to name only lanes that are there.
  [[nodiscard]] Lanes missing_from(unsigned lane, Lanes came) const {
    const Party& party = meetings[lane].party;
    const Lanes missing = party.mask & ~came;
    return party.kind == Party::Kind::named && model().amd ? missing : missing & ~returned;
  }

  // Lanes that are ahead wait for those behind, as a GPU's do where branches join.
  [[nodiscard]] Lanes earliest_without_mask() const {
    Lanes earliest = 0;
    for (Lanes left = meeting; left != 0; left &= left - 1) {
      const unsigned lane = first_of(left);
      if (meetings[lane].masked()) continue;
      const int order = earliest == 0 ? -1 : compare(lane, first_of(earliest));
      if (order <= 0) earliest = (order == 0 ? earliest : 0) | only(lane);
    }
    return earliest;
  }

  [[nodiscard]] int compare(unsigned a, unsigned b) const {
    if constexpr (observed) {
      if (watched) return observer::compare_progress(first_thread + a, first_thread + b);
    }
    return meetings[a].party.line - meetings[b].party.line;
  }

  void release(Lanes lanes) {
    for (Lanes left = lanes; left != 0; left &= left - 1) {
      met[first_of(left)] = lanes;
      offered[first_of(left)] = meetings[first_of(left)].bits;
    }
    if constexpr (observed) {
      if (watched) observer::lanes_meet(*this, lanes);
    }
    meeting &= ~lanes;
    ready |= lanes;
  }
};

}  // namespace hip_cpu
