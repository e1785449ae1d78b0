// The host using bytes that nothing wrote on the device. To copy them is no fault.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "unset.hpp"

namespace checker {

// Such bytes reach the host as Unset's filling. So a byte that holds anything else has a value,
// even if a library wrote it unseen, and nearly every access is spared a look at the records.
class HostUnset : public Analysis {
 public:
  using Analysis::Analysis;

  [[nodiscard]] bool has_any() const { return !pages_.empty(); }
  [[nodiscard]] bool may_be_in(Span span) const {
    return has_any() && std::memchr(pointer_to(span.start), Unset::filling, span.bytes) != nullptr;
  }

  // Just before the copy. Unset itself follows one that ends in a region.
  void copy(Unset& unset, const Access& to, const Access& from) {
    std::vector<Stretch> stretches;
    if (from.region == nullptr) {
      stretches = stretches_in(from.span());
    } else {
      const Number number = number_for(to.site, *from.region);
      unset.for_each_gap(from, [&](Span gap) {
        std::memset(pointer_to(gap.start), Unset::filling, gap.bytes);
        stretches.push_back({gap, number});
      });
    }
    if (to.region != nullptr) return;
    forget(to.span());
    for (const auto& [span, number] : stretches) {
      note({span.start - from.address + to.address, span.bytes}, number);
    }
  }

  void forget(Span span) {
    auto page = pages_.lower_bound(page_of(span.start));
    while (page != pages_.end() && page->first < span.end()) {
      const Span part = common(span, page->first);
      std::fill_n(&page->second[part.start - page->first], part.bytes, 0);
      page = part.bytes == page_bytes ? pages_.erase(page) : std::next(page);
    }
  }

  // The load holds values of `value_bytes` each. One is unset if all its bytes are.
  void use(Unset& unset, const Access& load, std::size_t value_bytes) {
    if (reported_.count(load.site) > 0) return;
    const auto judge = [&](Span gap, Number number) {
      const std::size_t skipped = (gap.start - load.address + value_bytes - 1) / value_bytes;
      Access value = load;
      value.address += skipped * value_bytes;
      value.bytes = value_bytes;
      if (gap.holds(value.address, value_bytes)) report(value, number);
    };
    if (load.region != nullptr) return unset.for_each_gap(load, [&](Span gap) { judge(gap, 0); });
    for (const auto& [span, number] : stretches_in(load.span())) judge(span, number);
  }

 private:
  static constexpr std::size_t page_bytes = 1024;
  using Number = std::uint16_t;  // Of a source, from 1.

  struct Source {
    Site copied;
    const Region* region;
  };
  struct Stretch {
    Span span;
    Number number;
  };

  static Address page_of(Address address) { return address / page_bytes * page_bytes; }
  static Span common(Span span, Address page) {
    const Address start = std::max(span.start, page);
    return {start, std::min(span.end(), page + page_bytes) - start};
  }

  Number number_for(Site copied, const Region& region) {
    if (sources_.size() == UINT16_MAX) return UINT16_MAX;
    const auto [found, is_new] =
        numbers_.try_emplace({copied, region.made}, Number(sources_.size() + 1));
    if (is_new) sources_.push_back({copied, &region});
    return found->second;
  }

  void note(Span span, Number number) {
    for (Address page = page_of(span.start); page < span.end(); page += page_bytes) {
      const Span part = common(span, page);
      std::fill_n(&pages_[page][part.start - page], part.bytes, number);
    }
  }

  [[nodiscard]] std::vector<Stretch> stretches_in(Span span) const {
    std::vector<Stretch> all;
    for (auto page = pages_.lower_bound(page_of(span.start));
         page != pages_.end() && page->first < span.end(); ++page) {
      const Span part = common(span, page->first);
      for (Address at = part.start; at < part.end(); ++at) {
        const Number number = page->second[at - page->first];
        if (number == 0 || *pointer_to(at) != Unset::filling) continue;
        if (all.empty() || all.back().span.end() != at || all.back().number != number) {
          all.push_back({{at, 0}, number});
        }
        ++all.back().span.bytes;
      }
    }
    return all;
  }

  [[gnu::cold]] void report(const Access& load, Number number) {
    reported_.insert(load.site);
    const Region& region = number == 0 ? *load.region : *sources_[number - 1U].region;
    const std::string what = number == 0 ? load.describe("the host")
                                         : "the host uses " + counted(load.bytes, "byte") +
                                               " that came from " + region.name;
    Finding finding{sites.line(load.site),
                    Kind::global_unset,
                    {what + ", which neither the host nor a kernel has written"},
                    "see that the grid covers all of the result, or fill it first with hipMemset"};
    if (number != 0) {
      finding.details.emplace_back(sites.line(sources_[number - 1U].copied), "it is copied here");
    }
    finding.details.emplace_back(sites.line(region.made), "it is allocated here");
    context.report(finding);
  }

  std::map<Address, std::array<Number, page_bytes>> pages_;  // 0 for a byte that has a value.
  std::vector<Source> sources_;
  std::map<std::pair<Site, Site>, Number> numbers_;
  std::set<Site> reported_;
};

}  // namespace checker
