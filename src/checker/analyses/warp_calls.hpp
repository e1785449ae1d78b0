// Shuffles, votes and __syncwarp whose lanes and masks do not match.
#pragma once

#include <algorithm>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

#include "analysis.hpp"

namespace checker {

class WarpCalls : public Analysis {
 public:
  using Analysis::Analysis;

  void lane_comes(hip_cpu::Lanes mask, bool narrow) {
    const unsigned lane = running.number & (context.model.lanes - 1);
    if ((mask & hip_cpu::only(lane)) == 0) report_missing_from_mask(lane, mask);
    if (narrow && context.model.amd) narrow_masks_.insert(running.thread->site());
  }

  // On NVIDIA, HIP's calls without a mask name every lane. So all must make this very call, or have
  // returned before it.
  void lanes_meet(const hip_cpu::Warp& warp, hip_cpu::Lanes lanes) {
    const unsigned first = hip_cpu::first_of(lanes);
    const hip_cpu::Meeting& meeting = warp.meetings[first];
    if (meeting.party.kind != hip_cpu::Party::Kind::everyone ||
        meeting.call == hip_cpu::WarpCall::synchronise) {
      return;
    }
    const Thread& own = running.threads[warp.first_thread + first];
    for (hip_cpu::Lanes left = warp.present; left != 0; left &= left - 1) {
      const Thread& other = running.threads[warp.first_thread + hip_cpu::first_of(left)];
      if (other.returned ? went_past(other, own) : other.frames != own.frames) {
        return lanes_never_arrive(warp, first, left);
      }
    }
  }

  [[gnu::cold]] void lanes_never_arrive(const hip_cpu::Warp& warp, unsigned lane,
                                        hip_cpu::Lanes missing) {
    const unsigned absent = hip_cpu::first_of(missing);
    const Thread& own = running.threads[warp.first_thread + lane];
    const Thread& other = running.threads[warp.first_thread + absent];
    const hip_cpu::Party& party = warp.meetings[lane].party;
    const bool unmasked = party.kind == hip_cpu::Party::Kind::everyone &&
                          warp.meetings[lane].call != hip_cpu::WarpCall::synchronise;
    std::string instead = !other.returned ? "waits at " + sites.line(other.site()).text()
                          : unmasked      ? "went past this call"
                                          : "has returned";
    if ((warp.meeting & hip_cpu::only(absent)) != 0 && !unmasked) {
      instead += ", with " + mask_text(warp.meetings[absent].party.mask);
    }
    context.stop_unless_allowed(
        {sites.line(own.site()),
         Kind::lane_never_arrives,
         {running.who(warp.first_thread + lane) + " waits here for the lanes " +
          mask_text(party.mask) + ", but lane " + std::to_string(absent) + " " + instead},
         unmasked ? "on NVIDIA a call without a mask names every lane: make it outside the "
                    "branch, or use its _sync form"
                  : "let every lane make the call, or name only those that do",
         own.paused});
  }

  // The value is undefined, but no thread is stuck, so the launch goes on.
  void shuffle_reads(unsigned lane, bool present) {
    if (!present && std::exchange(reported_, running.thread->site()) != running.thread->site()) {
      report_absent(lane);
    }
  }

  // A lane that such a mask leaves out makes the better finding.
  [[gnu::cold]] void launch_ends() {
    for (const Site site : std::exchange(narrow_masks_, {})) {
      if (context.findings.has(sites.line(site), Kind::lane_not_in_mask)) continue;
      context.report({sites.line(site),
                      Kind::narrow_mask,
                      {std::string("ROCm refuses to compile a mask of fewer than 64 bits")},
                      "use a mask of 64 bits, such as ~0ULL"});
    }
  }

 private:
  static std::string mask_text(hip_cpu::Lanes mask) {
    char text[24];
    std::snprintf(text, sizeof text, "0x%08llx", static_cast<unsigned long long>(mask));
    return text;
  }

  // Whether a lane that has returned touched memory after the call, and not in an earlier round.
  [[nodiscard]] bool went_past(const Thread& returned, const Thread& waiting) const {
    const auto loop = std::find_if(waiting.frames.rbegin(), waiting.frames.rend(),
                                   [](const Frame& frame) { return frame.is_loop(); });
    return sites.precedes(waiting.site(), returned.last_access) &&
           (loop == waiting.frames.rend() || !sites.lies_in(returned.last_access, loop->site));
  }

  [[gnu::cold]] void report_missing_from_mask(unsigned lane, hip_cpu::Lanes mask) {
    context.stop_unless_allowed(
        {sites.line(running.thread->site()),
         Kind::lane_not_in_mask,
         {running.who() + " is lane " + std::to_string(lane) + ", and passes " + mask_text(mask)},
         lane >= 32 && mask >> 32 == 0
             ? "this GPU has 64 lanes: use a mask of 64 bits, such as ~0ULL"
             : "name every lane that makes the call, or keep this lane from making it"});
  }

  [[gnu::cold]] void report_absent(unsigned lane) {
    const unsigned lanes = context.model.lanes;
    const bool exists = running.number / lanes * lanes + lane < running.thread_count;
    context.report(
        {sites.line(running.thread->site()),
         Kind::absent_lane_read,
         {running.who() + " reads lane " + std::to_string(lane) +
          (exists ? ", which is not in this call" : ", which is beyond the block")},
         exists
             ? "let every lane make the call, with a neutral value where it has none"
             : "make the block a whole number of warps, with a neutral value in the spare lanes"});
  }

  std::set<Site> narrow_masks_;
  Site reported_ = Sites::root;
};

}  // namespace checker
