// The use of bytes that have no value, wherever copies have carried them. Locals drives it.
#pragma once

#include <optional>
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
    std::uint32_t word = 0;
    std::size_t unset = 0;
    for (Address at = bytes.start; at < bytes.end(); at += 4) {
      if (const auto* origin = context.garbage.copied_origin_at(at))
        word = origin->word, unset += 4;
    }
    if (unset == 0 || sites.place(site).copies) return;
    if (!sites.place(site).foreign || form.action != Action::load)
      note_use(site, bytes, word, unset);
  }

  [[gnu::noinline]] void look_for_gaps(Address instruction, Span bytes, Form form) {
    Gaps& gaps = context.garbage.gaps;
    if (!gaps.flights.empty()) {
      follow_flights(sites.enter(running.thread->site(), instruction), bytes, form);
    }
    if (form.action == Action::store) return gaps.store(bytes);
    const std::vector<std::uint32_t> words = gaps.words_in(bytes);
    std::uint32_t word = 0;
    std::size_t unset = 0;
    for (const std::uint32_t found : words) {
      if (found != 0) word = found, ++unset;
    }
    if (unset == 0) return;
    const Site site = sites.enter(running.thread->site(), instruction);
    const bool moves = only_moves(form, sites.place(site), bytes.bytes, unset);
    if (moves || may_be_result(bytes, unset)) {
      gaps.copy(running, bytes, [&](Address at) { return words[at - bytes.start]; });
    }
    if (!moves) note_use(site, bytes, word, unset);
  }

  void function_returns() {
    if (delayed_ && delayed_->moment == running.moment) delayed_.reset();
  }
  void report_delayed() {
    if (delayed_) report_use(delayed_->site, delayed_->word);
    delayed_.reset();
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
  struct Use {
    Site site;
    std::uint32_t word;
    Moment moment;
  };

  void follow_flights(Site site, Span bytes, Form form) {
    Gaps& gaps = context.garbage.gaps;
    if (!form.copies_at(sites.place(site))) {
      gaps.flights.end_those_of(*running.thread);
    } else if (form.action == Action::load && gaps.flights.is_result(bytes)) {
      gaps.arrives(bytes);  // It is copied onward without ever having a name.
    } else if (form.action == Action::load) {
      gaps.flights.keep_apart(*running.thread, bytes);
    }
  }

  // To return a struct, g++ copies it and loads the whole copy. That is no use, if a return
  // follows.
  [[nodiscard]] bool may_be_result(Span bytes, std::size_t unset) const {
    const Span copy = running.thread->last_store;
    return unset < bytes.bytes && copy.start == bytes.start && copy.bytes == bytes.bytes;
  }

  void note_use(Site site, Span bytes, std::uint32_t word, std::size_t unset) {
    if (!may_be_result(bytes, unset)) return report_use(site, word);
    if (delayed_ && delayed_->moment != running.moment) report_delayed();
    delayed_ = {site, word, running.moment};
  }

  [[gnu::cold]] void report_use(Site site, std::uint32_t word) {
    Garbage::Origin& origin = *context.garbage.origin_of(word);
    if (!origin.read) return report(site, origin.local, 0);
    if (!std::exchange(origin.copied, false)) return;
    const bool shared = origin.read->kind.find("shared") != std::string::npos;
    if (!context.findings.blames(origin.read->line, shared)) context.report(*origin.read);
  }

  std::set<Site> reported_;
  std::optional<Use> delayed_;
};

}  // namespace checker
