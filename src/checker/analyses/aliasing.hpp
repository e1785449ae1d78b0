// A value stored through one extern array, overwritten through another, and then looked for.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "analysis.hpp"

namespace checker {

inline std::string alias_of(const Running& running, unsigned view, unsigned other) {
  return std::string("'") + running.view_names[view] + "' and '" + running.view_names[other] +
         "' alias: every extern array starts at the same byte";
}

inline constexpr const char* alias_remedy =
    "declare one extern array, and point the second past the end of the first";

class Aliasing : public Analysis {
 public:
  using Analysis::Analysis;

  void block_begins() {
    // A kernel with only one extern array is spared all this.
    owners_.assign(running.view_names.size() > 1 ? running.launch->shared_bytes : 0, nobody);
    losses_.clear();
  }

  void block_swaps(Shelf& shelf) { shelf.swap(owners_, losses_); }

  [[gnu::always_inline]] void access(const Access& access) {
    if (RARELY(!owners_.empty()) && access.region->kind == Region::Kind::dynamic_shared)
      note(access);
  }

 private:
  [[gnu::noinline]] void note(Access access) {
    const auto view = static_cast<std::uint8_t>(access.view);
    for (std::size_t at = access.offset(); at < access.offset() + access.bytes; ++at) {
      if (!losses_.empty() || (owners_[at] != view && owners_[at] != nobody)) follow(access, at);
      // Reading another array's value shows that the two are meant to alias, so a load takes over
      // too.
      if (access.action != Action::load || owners_[at] != nobody) owners_[at] = view;
    }
  }

  static constexpr std::uint8_t nobody = 0xFF;

  struct Loss {
    std::uint16_t views;  // A bit for each array whose value in this byte is gone.
    std::uint8_t to_view;
    Site site;
  };

  [[gnu::noinline, gnu::cold]] void follow(Access access, std::size_t at) {
    losses_.resize(owners_.size());
    Loss& loss = losses_[at];
    const bool lost = (loss.views >> access.view & 1) != 0;
    loss.views &= static_cast<std::uint16_t>(~(1U << access.view));
    if (access.action == Action::store) {
      if (owners_[at] == access.view || owners_[at] == nobody) return;
      loss = {static_cast<std::uint16_t>(loss.views | 1U << owners_[at]),
              static_cast<std::uint8_t>(access.view), access.site};
    } else if (lost && access.site != reported_) {
      reported_ = access.site;
      context.report(
          {sites.line(access.site),
           Kind::arrays_alias,
           {access.describe(running.who()) + ", through '" + running.view_names[access.view] + "'",
            {sites.line(loss.site), std::string("its value was overwritten here, through '") +
                                        running.view_names[loss.to_view] + "'"}},
           alias_remedy});
    }
  }

  std::vector<std::uint8_t> owners_;  // Through which array each byte was last used.
  std::vector<Loss> losses_;          // Empty while the arrays keep apart.
  Site reported_ = Sites::root;
};

}  // namespace checker
