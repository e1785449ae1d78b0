// Where each unset value came from, and the finding when one has an effect.
#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "analysis.hpp"

namespace checker {

class Origins : Analysis {
 public:
  explicit Origins(Context& shared) : Analysis(shared) {}

  // To copy a local struct whole is no read yet: only its variable is noted.
  Tag of_copy(const LocalVariable& variable) {
    const auto [found, is_new] = numbers_.try_emplace(address_of(&variable), all_.size());
    if (is_new) all_.emplace_back().variable = &variable;
    return tags::origin + found->second;
  }

  // A value keeps the first read that met it. `before` is the tag that the memory has.
  [[gnu::noinline]] Tag of_read(Access read, Tag before, std::uint64_t block_serial) {
    const bool has_origin = before >= tags::origin;
    if (before == tags::stale || (has_origin && at(before).read.site != Sites::root)) return before;
    const LocalVariable* const variable = has_origin              ? at(before).variable
                                          : read.local != nullptr ? read.local->variable
                                                                  : nullptr;
    // Odd, and so never a variable's address.
    const std::uint64_t key =
        (std::uint64_t{read.site} * hip_cpu::most_threads + running.number) * 2 + 1;
    const auto [found, is_new] = numbers_.try_emplace(key, all_.size());
    if (is_new) all_.emplace_back();
    Origin& origin = all_[found->second];
    if (is_new || origin.block_serial != block_serial) {
      read.local = nullptr;
      origin = {variable,
                read,
                running.number,
                running.block,
                block_serial,
                running.launch->grid,
                running.launch->block,
                running.moment};
    }
    return tags::origin + found->second;
  }

  // Returns whether it counts, or the user has allowed it.
  [[gnu::noinline]] bool use(Tag tag, Site site, Effect effect) {
    if (tag == tags::stale) return use_stale(site, effect), false;
    const Origin& origin = at(tag);
    const auto [known, is_new] = counts_.try_emplace(origin.read.site);
    if (!is_new) return known->second;
    const Finding finding = finding_for(origin, site, effect);
    known->second = !context.findings.allows(finding.line, finding.kind);
    finding.kind == Kind::local_unset ? context.report(finding) : held_.push_back(finding);
    return known->second;
  }

  // Only later is it known whether a read came too early, which is a race, or had no write at all.
  void report(bool global_too) {
    if (held_.empty()) return;
    for (const Finding& finding : std::exchange(held_, {})) {
      const bool shared = finding.kind == Kind::shared_unset;
      if (!shared && !global_too) {
        held_.push_back(finding);
      } else if (!context.findings.blames(finding.line, shared)) {
        context.report(finding);
      }
    }
  }

  void launch_begins() {
    counts_.clear();
    last_doubted_ = Sites::root;
  }

 private:
  struct Origin {
    const LocalVariable* variable = nullptr;  // Unless it began in shared or global memory.
    Access read{};
    unsigned thread = 0;
    std::uint64_t block = 0, block_serial = 0;
    dim3 grid = {}, sides = {};
    Moment moment = 0;
  };

  // A value from left-out work is no fault, but what it decides is in doubt.
  void use_stale(Site site, Effect effect) {
    if (effect == Effect::printed || effect == Effect::result ||
        (effect == Effect::atomic && !running.hands_off))
      return;
    running.thread->in_doubt |= effect != Effect::address;
    if (std::exchange(last_doubted_, site) != site) context.doubt(site);
  }

  [[nodiscard]] const Origin& at(Tag tag) const { return all_[tag - tags::origin]; }

  [[gnu::cold]] Finding finding_for(const Origin& origin, Site site, Effect effect) {
    const Region* const region = origin.read.region;
    const std::string who = "block " + coordinates(origin.block, origin.grid) + ", thread " +
                            coordinates(origin.thread, origin.sides);
    Finding finding{sites.line(origin.read.site), Kind::local_unset, {}, "", origin.moment};
    if (region != nullptr)
      finding.kind = region->shared() ? Kind::shared_unset : Kind::global_unset;
    const bool is_struct = origin.read.type == ValueType::untyped && origin.read.bytes > 4;
    const std::string what =
        origin.read.describe(who) + (is_struct ? ", part of which " : ", which ");
    if (origin.variable != nullptr) {
      explain_local(finding, origin, who);
    } else if (finding.kind == Kind::shared_unset) {
      finding.details = {what + "this block has not written"};
      finding.remedy = "shared memory starts as garbage in every block: write it first";
    } else if (region != nullptr) {
      finding.details = {what + "neither the host nor a kernel has written",
                         {sites.line(region->made), "it is allocated here"}};
      finding.remedy =
          "an allocation starts as garbage: fill all that is read, with hipMemcpy or hipMemset";
    }
    constexpr const char* effects[] = {"decides a branch",    "decides an address",
                                       "is printed",          "becomes a result",
                                       "goes into an atomic", "goes into a call"};
    finding.details.emplace_back(
        sites.line(site), std::string("the value ") + effects[static_cast<int>(effect)] + " here");
    return finding;
  }

  void explain_local(Finding& finding, const Origin& origin, const std::string& who) {
    const LocalVariable& variable = *origin.variable;
    const std::string name =
        *variable.name != '\0' ? std::string("'") + variable.name + "'" : "a temporary";
    if (origin.read.region == nullptr) {
      finding.details = {who + " uses " + name + " before it has a value"};
      finding.remedy = "a local variable starts as garbage: give it a value where it is declared";
    } else {
      finding.details = {origin.read.describe(who) + ", and uses a member that has no value in " +
                         name};
      finding.remedy = "give every member a value before the struct is copied";
    }
    if (variable.declared == nullptr) return;
    finding.details.emplace_back(sites.line_in(variable.declared->file, variable.declared->line),
                                 name + " is declared here");
  }

  std::vector<Origin> all_ = std::vector<Origin>(1);  // The first is for tags::stale.
  Site last_doubted_ = Sites::root;
  std::unordered_map<std::uint64_t, Tag> numbers_;
  std::unordered_map<Site, bool> counts_;  // The reads whose values this launch has used.
  std::vector<Finding> held_;
};

}  // namespace checker
