// The table of places: for each instruction that calls a hook, its line and whose code it is.
#pragma once

#include <llvm/ADT/SmallString.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Support/Path.h>

#include <string>

#include "ir.hpp"

namespace lower {

class Places {
 public:
  Places(Module& module, const Job& job) : module_(module), job_(job) {}

  [[nodiscard]] std::string path_of(StringRef file) const {
    SmallString<128> path(sys::path::is_absolute(file) ? "" : job_.folder);
    sys::path::append(path, file);
    sys::path::remove_dots(path);
    return path.str().str();
  }

  [[nodiscard]] bool is_foreign(const DIScope* scope) const {
    return scope == nullptr || any_of(job_.facts.library_folders, [&](const std::string& folder) {
             return scope->getFilename().starts_with(folder + "/");
           });
  }

  // Places that are made in the order of a function's text keep that order.
  void number(Function& function) {
    for (const Instruction& instruction : instructions(function))
      orders_[&instruction] = ++last_order_;
  }

  Constant* of(const Instruction& instruction, checker::Place access = {}) {
    return at(instruction.getDebugLoc().get(), instruction, access);
  }

  // Where there is no location, the function's first line stands in.
  Constant* at(const DILocation* location, const Instruction& instruction,
               checker::Place place = {}) {
    const DISubprogram* const function = instruction.getFunction()->getSubprogram();
    const bool located = location != nullptr && location->getLine() != 0;
    const DIScope* const scope = located ? location->getScope() : function;
    place.line = located ? location->getLine() : function != nullptr ? function->getLine() : 0;
    place.order = orders_.lookup(&instruction);
    place.foreign = is_foreign(scope) ? 1 : 0;
    return in_file(scope != nullptr ? scope->getFilename() : "??", place);
  }

  Constant* in_file(StringRef file, const checker::Place& place) {
    Constant*& path = paths_[file];
    if (path == nullptr) path = text(module_, path_of(file));
    std::vector<Constant*> members{path};
    for (const std::uint32_t number :
         {place.line, place.order, place.foreign, place.bytes, place.alignment, place.is_volatile,
          static_cast<std::uint32_t>(place.type), place.last_caller, place.last_site}) {
      members.push_back(ConstantInt::get(Type::getInt32Ty(module_.getContext()), number));
    }
    auto* const made = cast<GlobalVariable>(table(module_, members));
    made->setConstant(false);
    return made;
  }

 private:
  Module& module_;
  const Job& job_;
  StringMap<Constant*> paths_;
  DenseMap<const Instruction*, std::uint32_t> orders_;
  std::uint32_t last_order_ = 0;
};

}  // namespace lower
