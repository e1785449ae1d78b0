// What a pointer's tag names: the object that it came from, or a part of that object.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "locals.hpp"
#include "region.hpp"

namespace checker {

// A region, as one declaration or allocation names it. Every extern array names the same region.
struct Object {
  Region* region = nullptr;
  std::size_t alignment = 0;          // That it promises.
  const char *name = "", *type = "";  // Of a variable, as it is declared.
  unsigned view = 0;                  // An extern array's number, in the kernel that runs.
};

// An array within an object: a member, or a row whose index is out of range.
struct Part {
  Tag tag, whole;
  Span span;
  const char* type;
  Site indexed;  // Where its index left it, if it did.
  long long index;
  bool from_integer = false;  // Then the program may have aligned the pointer itself.
};

class Objects {
 public:
  // A shared variable's tag holds its number, and a stamp that tells its block from earlier ones.
  static constexpr Tag shared_variables = 1U << 17, stamps = 1U << 12;

  static Tag stamp_of(std::uint64_t block) {
    return tags::shared + Tag(block % stamps) * shared_variables;
  }

  Tag add(const Object& object) {
    std::vector<Object>& list = object.region->shared() ? shared_ : others_;
    list.push_back(object);
    return Tag(list.size() - 1);
  }

  // Null unless the tag names a region that this block can reach.
  [[nodiscard]] const Object* find(Tag tag, Tag stamp) const {
    if (tag - stamp < shared_variables) return &shared_[tag - stamp];
    return tag >= tags::first_object && tag < tags::shared ? &others_[tag] : nullptr;
  }
  Object& shared(Tag tag) { return shared_[tag % shared_variables]; }

  // Only the latest parts are remembered. An older one's pointer is looked up by its address.
  Tag add(Part part) {
    part.tag = tags::part + ++parts_made_ % tags::shared;
    parts_[part.tag % most_parts] = part;
    return part.tag;
  }
  [[nodiscard]] const Part* part(Tag tag) const {
    const Part& found = parts_[tag % most_parts];
    return found.tag == tag ? &found : nullptr;
  }

  // The latest locals are remembered too, to name one that has ended.
  Tag add(Locals& locals, const LocalVariable& variable, Span span) {
    const Tag number = ++locals_made_ % Locals::numbers;
    const Tag tag = locals.add(variable, span, number).tag;
    locals_[number] = {tag, &variable};
    return tag;
  }
  [[nodiscard]] const LocalVariable* local(Tag tag) const {
    const auto& [known, variable] = locals_[tag / Locals::places % Locals::numbers];
    return known == tag ? variable : nullptr;
  }

 private:
  static constexpr Tag most_parts = 1U << 16;

  std::vector<Object> shared_, others_{tags::first_object};
  Zeros<Part> parts_{most_parts};
  std::array<std::pair<Tag, const LocalVariable*>, Locals::numbers> locals_{};
  Tag parts_made_ = 0, locals_made_ = 0;
};

}  // namespace checker
