// Which bytes of a struct are its members, and which padding, from the program's debugging data.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <unordered_map>
#include <vector>

#include "program.hpp"

namespace checker {

class StructLayouts {
 public:
  // For the struct of `bytes` whose member function holds that code: the bytes that must have a
  // value. Where the size is another, the function copies a single member, which needs them all.
  std::vector<bool> members(Address code, std::size_t bytes) {
    if (entries_.empty()) read();
    for (const auto& [id, entry] : entries_) {
      if (entry.tag != "subprogram" || !entry.code.holds(code)) continue;
      const auto self = std::find_if(entry.children.begin(), entry.children.end(), [&](Id child) {
        return entries_.at(child).tag == "formal_parameter";
      });
      if (self == entry.children.end()) continue;
      const Entry& parameter = entries_.at(*self);
      const Entry& pointer =
          bare(parameter.type != 0 ? parameter.type : entries_.at(parameter.origin).type);
      if (bare(pointer.type).bytes < bytes) break;
      std::vector<bool> needed(bare(pointer.type).bytes);
      mark(pointer.type, 0, needed);
      if (std::find(needed.begin() + bytes, needed.end(), true) == needed.end()) return needed;
    }
    std::vector<bool> all(bytes, true);
    return all;
  }

 private:
  using Id = std::size_t;

  struct Entry {
    std::string tag;
    Id type = 0, origin = 0;
    std::size_t bytes = 0, count = 0;
    long offset = -1;  // Of a member. A bit-field's, a union's and a static one's stay negative.
    Span code;
    std::vector<Id> children;
  };

  [[nodiscard]] const Entry& bare(Id type) const {
    const Entry& entry = entries_.at(type);
    const bool wraps = entry.tag == "typedef" || entry.tag == "const_type" ||
                       entry.tag == "volatile_type" || entry.tag == "restrict_type";
    return wraps ? bare(entry.type) : entry;
  }

  // Returns the type's size.
  std::size_t mark(Id type, std::size_t at, std::vector<bool>& needed) const {
    const Entry& entry = bare(type);
    if (entry.tag == "array_type") {
      std::size_t count = 1;
      for (const Id range : entry.children) count *= entries_.at(range).count;
      std::size_t bytes = 0;
      while (count-- > 0) bytes += mark(entry.type, at + bytes, needed);
      return bytes;
    }
    if (entry.tag == "structure_type" || entry.tag == "class_type") {
      const auto placed = [&](Id child) { return entries_.at(child).offset >= 0; };
      const bool several = std::count_if(entry.children.begin(), entry.children.end(), placed) > 1;
      for (const Id child : entry.children) {
        const Entry& member = entries_.at(child);
        // An array beside other members is a buffer, which may be partly filled.
        if (!placed(child) || (several && bare(member.type).tag == "array_type")) continue;
        mark(member.type, at + member.offset, needed);
      }
    } else if (entry.tag != "union_type") {
      std::fill_n(needed.begin() + at, entry.bytes, true);
    }
    return entry.bytes;
  }

  void read() {
    std::vector<Entry*> open;  // By depth.
    for (const std::string& line : ask("readelf --debug-dump=info")) {
      std::size_t depth = 0;
      Id id = 0;
      char word[48];
      if (std::sscanf(line.c_str(), " <%zu><%zx>: Abbrev Number: %*d (DW_TAG_%47[^)]", &depth, &id,
                      word) == 3) {
        open.resize(depth);
        if (depth > 0) open.back()->children.push_back(id);
        open.push_back(&entries_[id]);
        open.back()->tag = word;
      } else if (std::sscanf(line.c_str(), " <%*x> DW_AT_%47[a-z_]", word) == 1 && !open.empty()) {
        set(*open.back(), word, std::strtoull(&line[line.find_last_of(" <") + 1], nullptr, 0));
      }
    }
  }

  static void set(Entry& entry, const std::string& attribute, std::size_t value) {
    if (attribute == "type") entry.type = value;
    if (attribute == "abstract_origin") entry.origin = value;
    if (attribute == "byte_size" || attribute == "bit_size") entry.bytes = value;
    if (attribute == "upper_bound") entry.count = value + 1;
    if (attribute == "data_member_location" && entry.bytes == 0) {
      entry.offset = static_cast<long>(value);
    }
    if (attribute == "low_pc") entry.code.start = value;
    if (attribute == "high_pc" && entry.code.start != 0) entry.code.bytes = value;
  }

  std::unordered_map<Id, Entry> entries_;
};

}  // namespace checker
