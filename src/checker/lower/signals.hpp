// Whether a kernel's threads can act on what other threads do meanwhile: it has a volatile load, or
// uses the result of an atomic. Only then can the order of its threads change what it does.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <string>

#include "library.hpp"

namespace lower {

class Signals {
 public:
  explicit Signals(const SetVector<Constant*>& reached) {
    for (Constant* const one : reached) {
      if (auto* const function = dyn_cast<Function>(one)) look_through(*function);
    }
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
    for (std::size_t i = 0; i < atomics_.size(); ++i) {
      heeded |= atomics_[i]->hasStructRetAttr() || atomics_[i]->hasAddressTaken();
      for (User* const user : atomics_[i]->users()) {
        auto* const call = dyn_cast<CallInst>(user);
        if (call != nullptr && reached.count(call->getFunction()) > 0) follow(*call);
      }
    }
  }

  bool heeded = false;

 private:
  static bool is_called(const Function& function, const char* start) {
    return StringRef(demangle(function.getName())).starts_with(start);
  }

  void look_through(Function& function) {
    if (function.isDeclaration()) {  // A function of another file may do anything.
      const bool is_known = function.isIntrinsic() || is_of_c_library(function) ||
                            function.doesNotAccessMemory() || is_called(function, "hip_cpu::") ||
                            is_called(function, "__ubsan") || is_called(function, "kernelcheck_");
      heeded |= !is_known || is_called(function, "kernelcheck_update") ||
                is_called(function, "kernelcheck_mbarrier");
      return;
    }
    if (function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation)) return;
    for (Instruction& one : instructions(function)) {
      const auto* const call = dyn_cast<CallInst>(&one);
      const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (callee != nullptr && callee->isDeclaration() &&
          is_called(*callee, "hip_cpu::observer::atomic("))
        atomics_.insert(&function);
      if (one.isAtomic()) follow(one);
      heeded |= isa<LoadInst>(one) && one.isVolatile() && !isa<AllocaInst>(one.getOperand(0));
    }
  }

  void follow(Instruction& atomic) {
    for (const User* const user : atomic.users()) {
      isa<ReturnInst>(user) ? void(atomics_.insert(atomic.getFunction())) : void(heeded = true);
    }
  }

  SetVector<Function*> atomics_;  // They return what an atomic has found.
};

}  // namespace lower
