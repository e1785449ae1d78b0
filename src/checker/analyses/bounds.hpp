// A kernel's access to what is not its own: beside its object, freed, ended, or the host's. Also an
// access at an address that is no multiple of its type's alignment.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <set>
#include <string>

#include "analysis.hpp"

namespace checker {

class Bounds : public Analysis {
 public:
  using Analysis::Analysis;

  // A stray store could land in the checker's own records.
  [[gnu::cold]] void stray_access(const Access& access) {
    access.action == Action::load ? context.stop_unless_allowed(explain(access))
                                  : context.stop(explain(access));
  }

  [[gnu::cold]] void beyond_part(const Access& access, const Part& part) {
    const std::string array = std::string("an array '") + part.type + "'";
    Finding finding{sites.line(access.site),
                    Kind::index_bounds,
                    {access.describe(running.who()) +
                     ", outside the member that its pointer came from, " + array},
                    index_remedy};
    if (part.indexed != Sites::root) {
      finding.line = sites.line(part.indexed);
      finding.details = {running.who() + " uses index " + std::to_string(part.index) + " of " +
                         array};
      if (!(sites.line(access.site) == finding.line)) {
        finding.details.emplace_back(
            sites.line(access.site),
            std::string("it ") + verb_for(access.action) + " that element here");
      }
    }
    context.stop_unless_allowed(finding);
  }

  [[noreturn, gnu::cold]] void ended_local(const Access& access, const LocalVariable* variable) {
    Finding finding{sites.line(access.site),
                    Kind::ended_variable,
                    {running.who() + " " + verb_for(access.action) + " " +
                     (variable != nullptr ? name_of(*variable) : "a local variable") +
                     " after the end of its scope or its function"},
                    "declare it where it outlasts the pointer, or hand on its value"};
    if (variable != nullptr && variable->declared != nullptr) {
      finding.details.emplace_back(
          sites.line_in(variable->declared->file, variable->declared->line), "it is declared here");
    }
    context.stop(finding);
  }

  [[noreturn, gnu::cold]] void ended_shared(const Access& access) {
    context.stop({sites.line(access.site),
                  Kind::ended_variable,
                  {access.describe(running.who()) + ", through a pointer that another block made"},
                  "shared memory ends with its block: hand data on through global memory"});
  }

  // The address is aligned here, but a GPU's compiler may put the variable elsewhere.
  [[gnu::cold]] void aligned_by_chance(const Access& access, std::size_t promised) {
    if (!by_chance_.insert({access.region, access.alignment}).second) return;
    const std::string needed = std::to_string(access.alignment);
    context.report(
        {sites.line(access.site),
         Kind::misaligned,
         {running.who() + " uses a type that needs a multiple of " + needed + " bytes at " +
          access.place() + ", whose declaration promises only " + std::to_string(promised)},
         "declare it with alignas(" + needed + ")"});
  }

  [[noreturn, gnu::cold]] void misaligned_access(const Access& access) {
    const std::string multiple = std::to_string(access.alignment);
    std::string remedy;
    if (access.region != nullptr && access.region->kind == Region::Kind::dynamic_shared) {
      remedy = "put the widest type first, or round the offset up to its alignment";
    } else if (access.region != nullptr) {
      remedy = "move single elements up to the first multiple of " + multiple +
               " bytes, or start the data and each row on one";
    }
    context.stop({sites.line(access.site),
                  Kind::misaligned,
                  {running.who() + " uses a type that needs a multiple of " + multiple +
                   " bytes at " + access.place()},
                  remedy},
                 hipErrorMisalignedAddress);
  }

 private:
  static constexpr const char* index_remedy = "enlarge the array or mend the index";
  static constexpr const char* negative_remedy = "the index is negative: test it before the access";

  [[gnu::cold]] Finding explain(const Access& access) {
    const Line line = sites.line(access.site);
    const Region* const region = access.region;
    if (access.local != nullptr) {
      return {line,
              Kind::index_bounds,
              {access.describe(running.who()) + ", which has " +
               counted(access.local->span.bytes, "byte")},
              index_remedy};
    }
    if (region == nullptr) return explain_unknown(line, access);
    const std::string what = access.describe(running.who());
    const std::string size = counted(region->usable.bytes, "byte");
    const bool before = access.address < region->usable.start;
    if (region->freed != Sites::root) {
      return {line,
              Kind::global_bounds,
              {what + ", after it was freed", {sites.line(region->freed), "it is freed here"}},
              "free it only after its last use"};
    }
    if (region->kind == Region::Kind::dynamic_shared) {
      return {line,
              Kind::shared_bounds,
              {what, {running.launch_line, "the launch gave " + size}},
              before ? negative_remedy
                     : "give the launch the size in bytes, padding included, or mend the index"};
    }
    if (region->shared()) {
      return {line,
              Kind::shared_bounds,
              {what + ", which has " + size},
              before ? negative_remedy
                     : "enlarge the array or mend the index: a launch's bytes do not extend it"};
    }
    const std::string distance =
        before ? "starts " + counted(region->usable.start - access.address, "byte") + " before"
               : "ends " + counted(access.address + access.bytes - region->usable.end(), "byte") +
                     " after";
    return {line,
            Kind::global_bounds,
            {what + ", which has " + size,
             region->variable ? Detail("the access " + distance + " it")
                              : Detail(sites.line(region->made),
                                       "it is allocated here, and the access " + distance + " it")},
            !before           ? remedy_for_overrun(access)
            : wrapped(access) ? "the offset looks like a 32-bit overflow: compute it in size_t"
                              : negative_remedy};
  }

  // An offset in bytes or in elements that passed 2^31 comes back 2^32 too low.
  static bool wrapped(const Access& access) {
    const Span& usable = access.region->usable;
    return usable.start - access.address > slot_bytes &&
           (usable.holds(access.address + (Address{1} << 32)) ||
            usable.holds(access.address + (access.bytes << 32)));
  }

  // The cause is clear only where the thread's own number is the index.
  [[nodiscard]] const char* remedy_for_overrun(const Access& access) const {
    const std::uint64_t block = running.thread_count;
    const std::uint64_t threads = running.blocks() * block;
    const std::size_t bytes = access.region->span.bytes;
    if (access.offset() / access.bytes != running.block * block + running.number) return "";
    const bool last_block = running.block + 1 == running.blocks();
    if (access.bytes > 1 && (last_block ? bytes == threads : threads - bytes < block)) {
      return "hipMalloc counts bytes: multiply the number of elements by the size of one";
    }
    return last_block ? "test the index against the size: edge blocks have spare threads" : "";
  }

  static bool is_mapped(Address address) {
    unsigned char resident = 0;
    const auto page = static_cast<Address>(getpagesize());
    return mincore(pointer_to(address / page * page), 1, &resident) == 0;
  }

  [[gnu::cold]] Finding explain_unknown(const Line& line, const Access& access) {
    if (access.address < slot_bytes) {
      return {line,
              Kind::crash,
              {running.who() + " " + verb_for(access.action) + " through a null pointer"},
              ""};
    }
    Finding finding{line, Kind::global_bounds, {access.describe(running.who())}, ""};
    if (!is_mapped(access.address)) return finding;
    finding.details.emplace_back("it is host memory, or another thread's local variable");
    finding.remedy =
        "give the kernel memory from hipMalloc, and copy the data there with hipMemcpy";
    const ArgumentWord* nearest = nullptr;
    for (const ArgumentWord& word : running.arguments) {
      const Address distance = access.address - word.value;
      if (word.region == nullptr && distance < Address{1} << 32 && is_mapped(word.value) &&
          (nearest == nullptr || word.value > nearest->value)) {
        nearest = &word;
      }
    }
    if (nearest != nullptr) {
      const std::string name = running.parameters[nearest->argument].name;
      finding.details.emplace_back(running.launch_line,
                                   "the launch passes it in argument " +
                                       std::to_string(nearest->argument + 1) +
                                       (name.empty() ? "" : ", '" + name + "'"));
    }
    return finding;
  }

  std::set<std::pair<const Region*, std::uint32_t>> by_chance_;
};

}  // namespace checker
