// The use of bytes that have no value, wherever copies have carried them. Locals drives it.
#pragma once

#include <cstring>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "analysis.hpp"

namespace checker {

class GarbageUses : Analysis {
 public:
  explicit GarbageUses(Context& shared) : Analysis(shared) {}

  [[gnu::noinline]] void look_for_garbage(Site site, Span bytes, Form form) {
    if (form.is_range || bytes.bytes < 4) return;
    for (Address at = bytes.start; at < bytes.end(); at += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, pointer_to(at), sizeof word);
      Garbage::Origin* const origin = context.garbage.origin_of(word);
      if (origin == nullptr || !origin->copied) continue;
      if (sites.place(site).copies || (sites.place(site).foreign && form.action == Action::load))
        return;
      report_use(site, *origin);
    }
  }

  [[gnu::noinline]] void look_for_gaps(Address instruction, Span bytes, Form form) {
    Gaps& gaps = context.garbage.gaps;
    if (form.action == Action::store) return gaps.store(bytes);
    const std::vector<std::uint32_t> words = gaps.words_in(bytes);
    std::uint32_t word = 0;
    std::size_t unset = 0;
    for (const std::uint32_t found : words) {
      if (found != 0) word = found, ++unset;
    }
    if (unset == 0) return;
    const Site site = sites.enter(running.thread->site(), instruction);
    if (is_copy(site, form, bytes.bytes, unset)) {
      gaps.copy(running, bytes, [&](Address at) { return words[at - bytes.start]; });
    } else {
      report_use(site, *context.garbage.origin_of(word));
    }
  }

  // A half is a struct too, but it is one number.
  bool is_copy(Site site, Form form, std::size_t bytes, std::size_t unset) {
    return (bytes > 4 || unset < bytes) && (form.is_range || sites.place(site).copies);
  }

  [[gnu::cold]] void report(Site site, const char* name, Moment moment) {
    if (!reported_.insert(site).second) return;
    context.report({sites.line(site),
                    "uninitialised read of a local variable",
                    {running.who() + " uses '" + name + "' before it has a value"},
                    "a local variable starts as garbage: give it a value where it is declared",
                    moment});
  }
  [[nodiscard]] bool reported(Site site) const { return reported_.count(site) > 0; }

 private:
  [[gnu::cold]] void report_use(Site site, Garbage::Origin& origin) {
    if (!origin.read) return report(site, origin.local, 0);
    if (!std::exchange(origin.copied, false)) return;
    const bool shared = origin.read->kind.find("shared") != std::string::npos;
    if (!context.findings.blames(origin.read->line, shared)) context.report(*origin.read);
  }

  std::set<Site> reported_;
};

}  // namespace checker
