// Where host code uses a value that it has loaded, as opposed to moving it.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <set>
#include <utility>

#include "ir.hpp"

namespace lower {

// The code is optimised, and may compute what it then throws away. So a value counts as used only
// where it decides something, where a library gets it, or where a result of arithmetic is kept.
class HostUses {
 public:
  // Each is in the load's function, and the load's address is known there.
  static SetVector<Instruction*> of(LoadInst& load) {
    HostUses uses;
    uses.follow(load, false, nullptr);
    return std::move(uses.found_);
  }

 private:
  // `call` is the one through which the value has left the load's function, if it has.
  void follow(Value& value, bool computed, Instruction* call) {
    if (!seen_.insert({&value, computed}).second) return;
    for (Use& use : value.uses()) {
      auto* const user = cast<Instruction>(use.getUser());
      const auto counts_at = [&](Instruction* at) { found_.insert(call != nullptr ? call : at); };
      if (auto* const joins = dyn_cast<PHINode>(user)) {
        if (computed) counts_at(joins->getIncomingBlock(use)->getTerminator());
      } else if (isa<StoreInst, ReturnInst, AtomicRMWInst>(user)) {
        if (computed) counts_at(user);
      } else if (isa<SelectInst>(user)) {
        if (use.getOperandNo() == 0) follow(*user, true, call);
      } else if (isa<CastInst, FreezeInst>(user) || user->isBitwiseLogicOp() || user->isShift()) {
        follow(*user, computed, call);  // Members and bit-fields are packed with these.
      } else if (isa<BinaryOperator, UnaryOperator, CmpInst, GetElementPtrInst, IntrinsicInst>(
                     user)) {
        follow(*user, true, call);
      } else if (auto* const called = dyn_cast<CallBase>(user)) {
        Function* const callee = called->getCalledFunction();
        if (computed || is_of_library(callee)) {
          counts_at(user);
        } else if (callee != nullptr && called->isArgOperand(&use) && !callee->isDeclaration()) {
          follow(*callee->getArg(use.getOperandNo()), false, call != nullptr ? call : user);
        }
      } else if (isa<BranchInst, SwitchInst, LoadInst>(user)) {
        counts_at(user);
      }
    }
  }

  // C's and C++'s own functions take numbers. Another may take a struct, member by member.
  static bool is_of_library(const Function* function) {
    if (function == nullptr) return false;
    const StringRef name = function->getName();
    return function->isVarArg() ||
           (function->isDeclaration() && (!name.starts_with("_Z") || name.starts_with("_ZNS")));
  }

  SetVector<Instruction*> found_;
  std::set<std::pair<const Value*, bool>> seen_;
};

}  // namespace lower
