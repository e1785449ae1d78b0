// Keeps the watched and the unwatched code apart, and both apart from the host's functions.
#pragma once

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <string>
#include <vector>

#include "library.hpp"
#include "variables.hpp"

namespace lower {

// Blocks of both kinds share memory, so a pointer to a function is always to the watched one. This
// has that one hand over to its twin when the block is not watched.
inline void hand_over_if_unwatched(Function& function, const std::string& twin) {
  Instruction* const start = &*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  Builder builder(start);
  Instruction* const end =
      SplitBlockAndInsertIfThen(builder.CreateIsNull(CALL_HOOK(builder, is_watched)), start, true);
  builder.SetInsertPoint(end);
  const SmallVector<Value*> arguments(make_pointer_range(function.args()));
  CallInst* const result = builder.CreateCall(
      function.getParent()->getOrInsertFunction(twin, function.getFunctionType()), arguments);
  result->setAttributes(function.getAttributes());
  replace(end, result->getType()->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(result));
}

using Twins = std::vector<std::pair<Function*, std::string>>;

// Returns the watched functions that must hand over, with their twins' symbols.
inline Twins name_functions(Module& module, const std::vector<Function*>& pointed_to,
                            const Job& job) {
  Twins twins;
  std::vector<Function*> all;
  for (Function& function : module) all.push_back(&function);
  for (Function* const function : all) {
    const StringRef name = function->getName();
    if (function->isIntrinsic() || is_of_c_library(*function) || is_of_runtime(*function) ||
        name.starts_with("__ubsan") || name.starts_with("__cxa") ||
        name.starts_with("__kernelcheck") || name.ends_with("watched_entry")) {
      continue;
    }
    const bool is_private = function->hasLocalLinkage() || function->hasLinkOnceLinkage();
    const std::string symbol = symbol_for(name, is_private, job);
    const bool has_pointer = is_contained(pointed_to, function);
    function->setName(symbol + (job.side == Side::watched ? ".watched" : ".unwatched"));
    if (is_private)
      function->setLinkage(has_pointer ? GlobalValue::ExternalLinkage
                                       : GlobalValue::InternalLinkage);
    if (is_private && has_pointer) function->setVisibility(GlobalValue::HiddenVisibility);
    if (job.side == Side::watched) {
      if ((has_pointer || !is_private) && !function->isDeclaration() && job.with_unwatched)
        twins.emplace_back(function, symbol + ".unwatched");
    } else if (has_pointer) {
      function->replaceUsesWithIf(
          module.getOrInsertFunction(symbol + ".watched", function->getFunctionType()).getCallee(),
          [](Use& use) {
            return !isa<CallBase>(use.getUser()) || !cast<CallBase>(use.getUser())->isCallee(&use);
          });
    }
  }
  return twins;
}

// Clang branches to each such call when its check fails.
inline void drop_check(CallInst* handler) {
  for (BasicBlock* const before : predecessors(handler->getParent())) {
    cast<BranchInst>(before->getTerminator())
        ->setCondition(ConstantInt::getTrue(handler->getContext()));
  }
  handler->eraseFromParent();
}

// A block that crashes is run again, watched. One that polls must let its other threads run.
inline void leave_unwatched(Function& function) {
  function.addFnAttr(Attribute::NullPointerIsValid);  // Or the optimiser drops an access to null.
  for (Instruction* const instruction : all_of_kind(function)) {
    Builder builder(instruction);
    auto* const handler = dyn_cast<CallInst>(instruction);
    if (handler != nullptr && name_of_callee(*handler).contains("__ubsan_handle_divrem")) {
      replace(handler, CALL_HOOK(builder, crash, text(*function.getParent(), "")));
    } else if (handler != nullptr && is_undefined_check(*handler)) {
      drop_check(handler);
    } else if (!function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation) &&
               isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
               (instruction->isAtomic() || instruction->isVolatile()) &&
               !isa<AllocaInst>(instruction->getOperand(0))) {
      CALL_HOOK(builder, polled, instruction->getOperand(0));
    }
  }
}

}  // namespace lower
