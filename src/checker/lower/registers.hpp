// Names the local variables, and moves into registers those that always have a value when they are
// read. The rest stay in memory, where the runtime follows them.
#pragma once

#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <vector>

#include "ir.hpp"

namespace lower {

inline constexpr const char* declaration_key = "kernelcheck.declared";

// The plugin has annotated each variable with its name. Clang adds the file and the line.
inline void note_declarations(Function& function) {
  LLVMContext& context = function.getContext();
  for (IntrinsicInst* const call : all_of_kind<IntrinsicInst>(function)) {
    if (call->getIntrinsicID() != Intrinsic::var_annotation) continue;
    if (auto* const variable = dyn_cast<AllocaInst>(call->getArgOperand(0))) {
      variable->setMetadata(
          declaration_key,
          MDNode::get(context, {MDString::get(context, text_in(call->getArgOperand(1))),
                                MDString::get(context, text_in(call->getArgOperand(2))),
                                ValueAsMetadata::get(call->getArgOperand(3))}));
    }
    call->eraseFromParent();
  }
}

inline bool is_lifetime(const User* user, Intrinsic::ID which) {
  const auto* const call = dyn_cast<IntrinsicInst>(user);
  return call != nullptr && call->getIntrinsicID() == which;
}

// Whether some path leads from its beginning to a load, and passes no store.
inline bool may_be_read_unset(AllocaInst& variable) {
  std::vector<const Instruction*> starts;
  for (const User* const user : variable.users()) {
    if (is_lifetime(user, Intrinsic::lifetime_start)) starts.push_back(cast<Instruction>(user));
  }
  if (starts.empty()) starts.push_back(&variable);
  SmallPtrSet<const BasicBlock*, 16> seen;
  while (!starts.empty()) {
    const Instruction* step = starts.back();
    starts.pop_back();
    while (!step->isTerminator() && getLoadStorePointerOperand(step) != &variable)
      step = step->getNextNode();
    if (isa<LoadInst>(step)) return true;
    if (isa<StoreInst>(step)) continue;
    for (const BasicBlock* const next : successors(step)) {
      if (seen.insert(next).second) starts.push_back(&next->front());
    }
  }
  return false;
}

// A debugger finds the variable where it was. The program reads the twin that this returns.
inline AllocaInst* twin_of(AllocaInst* variable) {
  AllocaInst* const twin = new_local(*variable->getFunction(), variable->getAllocatedType());
  for (User* const user : make_early_inc_range(hidden(variable)->users())) {
    if (auto* const store = dyn_cast<StoreInst>(user)) {
      Builder(hidden(store)).CreateStore(store->getValueOperand(), twin);
    } else {
      user->replaceUsesOfWith(variable, twin);
    }
  }
  return twin;
}

inline void move_into_registers(Function& function, bool debug) {
  note_declarations(function);
  std::vector<AllocaInst*> variables;
  for (AllocaInst* const variable : all_of_kind<AllocaInst>(function)) {
    if (variable->isStaticAlloca() && isAllocaPromotable(variable) &&
        !may_be_read_unset(*variable)) {
      variables.push_back(debug ? twin_of(variable) : variable);
    }
  }
  DominatorTree dominators(function);
  PromoteMemToReg(variables, dominators);
}

}  // namespace lower
