// Shuffles, votes and __syncwarp whose lanes and masks do not match.
#pragma once

#include <cstdio>
#include <string>

#include "analysis.hpp"

namespace checker {

inline std::string mask_text(hip_cpu::Lanes mask) {
  char text[24];
  std::snprintf(text, sizeof text, "0x%08llx", static_cast<unsigned long long>(mask));
  return text;
}

[[noreturn]] inline void report_lane_not_in_mask(hip_cpu::Lanes mask) {
  const unsigned lane = running.number % settings.model.lanes;
  findings.report({sites.line(running.thread->site()),
                   "lane missing from its own mask",
                   {block_and_thread() + " is lane " + std::to_string(lane) + ", and passes " +
                    mask_text(mask)},
                   lane >= 32 && mask >> 32 == 0
                       ? "this GPU has 64 lanes: use a mask of 64 bits, such as ~0ULL"
                       : "name every lane that makes the call, or keep this lane from making it"});
  stop_launch();
}

[[noreturn]] inline void report_lanes_never_arrive(const hip_cpu::Warp& warp, unsigned lane,
                                                   hip_cpu::Lanes missing) {
  const unsigned absent = hip_cpu::first_of(missing);
  const Thread& other = running.threads[warp.first_thread + absent];
  std::string instead =
      other.returned ? "has returned" : "waits at " + sites.line(other.site()).text();
  if ((warp.meeting & hip_cpu::only(absent)) != 0) {
    instead += ", with " + mask_text(warp.meetings[absent].party.mask);
  }
  findings.report({sites.line(running.threads[warp.first_thread + lane].site()),
                   "named lane never arrives",
                   {block_and_thread(warp.first_thread + lane) + " waits here for the lanes " +
                    mask_text(warp.meetings[lane].party.mask) + ", but lane " +
                    std::to_string(absent) + " " + instead},
                   "let every lane make the call, or name only those that do"});
  stop_launch();
}

// The value is undefined, but no thread is stuck, so the launch goes on.
inline void report_absent_lane(unsigned lane) {
  static Site reported = Sites::root;
  if (std::exchange(reported, running.thread->site()) == running.thread->site()) return;
  const unsigned thread = running.number / settings.model.lanes * settings.model.lanes + lane;
  const bool exists = thread < running.thread_count;
  findings.report(
      {sites.line(running.thread->site()),
       "shuffle reads a lane that took no part",
       {block_and_thread() + " reads lane " + std::to_string(lane) +
        (exists ? ", which is not in this call" : ", which is beyond the block")},
       exists ? "let every lane make the call, with a neutral value where it has none"
              : "make the block a whole number of warps, with a neutral value in the spare lanes"});
}

}  // namespace checker
