// Tells the runtime when a round of a loop begins, and when a loop ends. A loop is any cycle of the
// function's blocks, however it is spelt.
#pragma once

#include <llvm/IR/CycleInfo.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <tuple>
#include <vector>

#include "places.hpp"

namespace lower {

// Clang notes where a loop's statement starts. One that is made with goto has no such note.
inline const DILocation* start_of(const Cycle& loop) {
  for (const BasicBlock* const before : predecessors(loop.getHeader())) {
    const MDNode* const note = before->getTerminator()->getMetadata(LLVMContext::MD_loop);
    if (note != nullptr && note->getNumOperands() > 1 && isa<DILocation>(note->getOperand(1)))
      return cast<DILocation>(note->getOperand(1));
  }
  for (const Instruction& instruction : *loop.getHeader()) {
    if (instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0)
      return instruction.getDebugLoc();
  }
  return nullptr;
}

// All that one round hands on to the next in registers. It shows whether a wait makes progress.
inline Value* hash_of_registers(Builder& builder, const Cycle& loop) {
  const auto may_wait = [](const Instruction& instruction) {
    return instruction.isVolatile() || instruction.isAtomic() ||
           (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction));
  };
  Value* hash = builder.getInt64(0);
  if (none_of(loop.blocks(), [&](const BasicBlock* block) { return any_of(*block, may_wait); }))
    return loop.getHeader()->phis().empty() ? hash : builder.getInt64(checker::always_new);
  for (PHINode& value : loop.getHeader()->phis()) {
    const std::uint64_t bits =
        module_of(builder).getDataLayout().getTypeSizeInBits(value.getType());
    if (value.getType()->isAggregateType()) continue;
    Value* const number = builder.CreateBitOrPointerCast(&value, builder.getIntNTy(unsigned(bits)));
    hash = builder.CreateAdd(builder.CreateMul(hash, builder.getInt64(0x9E37'79B9'7F4A'7C15)),
                             builder.CreateZExtOrTrunc(number, builder.getInt64Ty()));
  }
  return hash;
}

inline void watch_loops(Function& function, Places& places) {
  CycleInfo loops;
  loops.compute(function);
  std::vector<std::tuple<BasicBlock*, BasicBlock*, unsigned>> exits;  // With the loops that go on.
  for (BasicBlock& block : function) {
    const Cycle* const loop = loops.getCycle(&block);
    if (loop == nullptr) continue;
    for (BasicBlock* const next :
         SmallSetVector<BasicBlock*, 4>(succ_begin(&block), succ_end(&block))) {
      const Cycle* common = loop;
      while (common != nullptr && !common->contains(next)) common = common->getParentCycle();
      if (common != loop)
        exits.emplace_back(&block, next, common != nullptr ? common->getDepth() : 0);
    }
    if (loop->getHeader() != &block) continue;
    Instruction* const first = &*block.getFirstInsertionPt();
    Builder builder(first);
    CALL_HOOK(builder, round, places.at(start_of(*loop), *first), loop->getDepth() - 1,
              hash_of_registers(builder, *loop));
  }
  for (const auto& [from, to, depth] : exits) {
    BasicBlock* const edge =
        to->getUniquePredecessor() != nullptr ? to : SplitBlockPredecessors(to, {from}, "");
    Builder builder(&*edge->getFirstInsertionPt());
    CALL_HOOK(builder, loop_ends, depth);
  }
}

}  // namespace lower
