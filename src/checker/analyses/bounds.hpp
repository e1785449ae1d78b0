// A kernel's access to what is not its own: beside an array, freed, or the host's.
#pragma once

#include <sys/mman.h>

#include <string>

#include "analysis.hpp"

namespace checker {

class Bounds : public Analysis {
 public:
  void stray_access(const Access& access) {
    findings.report(explain(access));
    stop_launch();
  }

 private:
  static constexpr const char* shared_kind = "shared access out of bounds";
  static constexpr const char* global_kind = "global access out of bounds";
  static constexpr const char* negative_remedy = "the index is negative: test it before the access";

  static Finding explain(const Access& access) {
    const Line line = sites.line(access.site);
    const Region* const region = access.region;
    if (region == nullptr) return explain_unknown(line, access);
    const std::string what = access.describe();
    const std::string size = counted(region->usable.bytes, "byte");
    const bool before = access.address < region->usable.start;
    if (region->freed != Sites::root) {
      return {
          line,
          global_kind,
          {what + ", after it was freed", sites.line(region->freed).text() + ": it is freed here"},
          "free it only after its last use"};
    }
    if (region->kind == Region::Kind::dynamic_shared) {
      return {line,
              shared_kind,
              {what, running.launch_line().text() + ": the launch gave " + size},
              before ? negative_remedy
                     : "give the launch the size in bytes, padding included, or mend the index"};
    }
    if (region->shared()) {
      return {line,
              shared_kind,
              {what + ", which has " + size},
              before ? negative_remedy
                     : "enlarge the array or mend the index: a launch's bytes do not extend it"};
    }
    const std::string distance =
        before ? "starts " + counted(region->usable.start - access.address, "byte") + " before"
               : "ends " + counted(access.address + access.bytes - region->usable.end(), "byte") +
                     " after";
    const std::string origin =
        region->variable() ? "" : sites.line(region->made).text() + ": it is allocated here, and ";
    return {line,
            global_kind,
            {what + ", which has " + size, origin + "the access " + distance + " it"},
            before ? negative_remedy : remedy_for_overrun(access)};
  }

  // The cause is clear only where the thread's own number is the index.
  static const char* remedy_for_overrun(const Access& access) {
    const std::uint64_t block = running.thread_count;
    const std::uint64_t threads = count_of(gridDim) * block;
    const std::size_t bytes = access.region->span.bytes;
    if (access.offset() / access.bytes != block_number() * block + running.number) return "";
    const bool last_block = block_number() + 1 == count_of(gridDim);
    if (access.bytes > 1 && (last_block ? bytes == threads : threads - bytes < block)) {
      return "hipMalloc counts bytes: multiply the number of elements by the size of one";
    }
    return last_block ? "test the index against the size: edge blocks have spare threads" : "";
  }

  static Finding explain_unknown(const Line& line, const Access& access) {
    if (access.address < slot_bytes) {
      return {line,
              "kernel crashed",
              {block_and_thread() + " " + access.verb() + " through a null pointer"},
              ""};
    }
    unsigned char resident = 0;
    const Address page = access.address / getpagesize() * getpagesize();
    if (mincore(pointer_to(page), 1, &resident) != 0 || memory.in_heap(access.address)) {
      return {line, global_kind, {access.describe()}, ""};
    }
    return {line,
            global_kind,
            {access.describe(), "it is host memory, or another thread's local variable"},
            "give the kernel memory from hipMalloc, and copy the data there with hipMemcpy"};
  }
};

}  // namespace checker
