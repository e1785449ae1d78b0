// Puts the hooks into one function, and gives each of its instructions its marks.
#pragma once

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringSwitch.h>

#include <optional>
#include <vector>

#include "loops.hpp"
#include "sides.hpp"
#include "watched_memory.hpp"

namespace lower {

using Functions = SmallPtrSet<const Function*, 32>;

// A library's function of numbers alone, such as max or a conversion to half, is one instruction on
// a GPU. It is not watched, and its result has a value if its arguments have.
inline Functions find_instructions(Module& module, const Places& places) {
  Functions found;
  const auto is_plain = [&](const Instruction& instruction) {
    if (const auto* const call = dyn_cast<CallInst>(&instruction)) {
      return isa<IntrinsicInst>(call) || is_undefined_check(*call) ||
             found.count(call->getCalledFunction()) > 0;
    }
    const auto* const element = dyn_cast<GetElementPtrInst>(&instruction);
    const Value* const at = getLoadStorePointerOperand(&instruction);
    return (element == nullptr || element->hasAllConstantIndices()) &&
           (at == nullptr || isa<AllocaInst>(getUnderlyingObject(at)));
  };
  const auto qualifies = [&](const Function& function) {
    if (function.isDeclaration()) return is_math(function) || function.doesNotAccessMemory();
    return function.hasLocalLinkage() && function.getSubprogram() != nullptr &&
           places.is_foreign(function.getSubprogram()) &&
           none_of(function.getFunctionType()->subtypes(),
                   [](const Type* type) { return type->isPointerTy(); }) &&
           all_of(instructions(function), is_plain);
  };
  for (bool grows = true; std::exchange(grows, false);) {
    for (const Function& function : module)
      grows |= found.count(&function) == 0 && qualifies(function) && found.insert(&function).second;
  }
  return found;
}

class Watch : WatchedMemory {
 public:
  Watch(Function& its_function, Builder& its_builder, Places& its_places,
        const Variables& variables, const Functions& instructions, bool amd)
      : WatchedMemory(its_function, its_builder, its_places, variables),
        instructions_(instructions),
        amd_(amd) {}

  void run() {
    // In this order a value comes before its uses, but for those around a loop.
    std::vector<Instruction*> all;
    for (BasicBlock* const block : ReversePostOrderTraversal<Function*>(&function))
      append_range(all, make_pointer_range(*block));
    places.number(function);
    watch_loops(function, places);
    begin();
    for (Instruction* const instruction : all) {
      builder.SetInsertPoint(instruction);
      if (const Marks marks = visit(*instruction); marks.tag != nullptr) known[instruction] = marks;
    }
    for (Instruction* const instruction : all) {
      if (auto* const joined = dyn_cast<PHINode>(instruction)) join(*joined);
    }
    for (CallInst* const call : needless_) replace(call, call->getArgOperand(0));
  }

 private:
  static constexpr const char* arguments = "kernelcheck_arguments";
  static constexpr const char* result = "kernelcheck_result";

  void begin() {
    const std::vector<AllocaInst*> locals = all_of_kind<AllocaInst>(function);
    for (AllocaInst* const local : locals) {
      if (local->isStaticAlloca())
        local->moveBefore(function.getEntryBlock(), function.getEntryBlock().begin());
    }
    builder.SetInsertPoint(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    unsigned word = 0;
    for (Argument& parameter : function.args()) {
      if (function.getSubprogram() != nullptr || !function.getName().ends_with("watched_entry"))
        known[&parameter] = receive(parameter.getType(), arguments, word);
    }
    for (AllocaInst* const local : locals) {
      if (local->isStaticAlloca() && !is_hidden(*local)) declare_local(*local);
    }
  }

  void join(PHINode& joined) {
    const Marks own = known[&joined];
    for (unsigned i = 0; i < joined.getNumIncomingValues(); ++i) {
      const Marks coming = marks_of(joined.getIncomingValue(i));
      cast<PHINode>(own.unset)->addIncoming(coming.unset, joined.getIncomingBlock(i));
      cast<PHINode>(own.tag)->addIncoming(coming.tag, joined.getIncomingBlock(i));
    }
  }

  std::vector<Marks> marks_of_all(User::op_range operands) {
    std::vector<Marks> all;
    for (Value* const operand : operands) {
      if (!operand->getType()->isMetadataTy()) all.push_back(marks_of(operand));
    }
    return all;
  }

  Marks visit(Instruction& instruction) {
    using checker::AtomicStep;
    const auto operand = [&](unsigned i) { return marks_of(instruction.getOperand(i)); };
    Type* const type = instruction.getType();
    switch (instruction.getOpcode()) {
      case Instruction::PHI:
        return {builder.CreatePHI(bits_for(type), 2), builder.CreatePHI(builder.getInt32Ty(), 2)};
      case Instruction::Alloca:
        builder.SetInsertPoint(instruction.getNextNode());
        if (known.count(&instruction) == 0 && !is_hidden(instruction))
          declare_local(cast<AllocaInst>(instruction));
        return {};
      case Instruction::Load:
        return load(cast<LoadInst>(instruction));
      case Instruction::Store:
        return store(cast<StoreInst>(instruction)), Marks{};
      case Instruction::GetElementPtr:
        builder.SetInsertPoint(instruction.getNextNode());
        return address(cast<GetElementPtrInst>(instruction));
      case Instruction::AtomicRMW: {
        auto& update = cast<AtomicRMWInst>(instruction);
        const bool swaps = update.getOperation() == AtomicRMWInst::Xchg;
        return atomic(update, update.getPointerOperand(), type,
                      swaps ? AtomicStep::exchange : AtomicStep::update, update.getOrdering());
      }
      case Instruction::AtomicCmpXchg: {
        auto& swap = cast<AtomicCmpXchgInst>(instruction);
        return atomic(swap, swap.getPointerOperand(), swap.getCompareOperand()->getType(),
                      AtomicStep::compare, swap.getSuccessOrdering());
      }
      case Instruction::Fence: {
        const AtomicOrdering order = cast<FenceInst>(instruction).getOrdering();
        if (cast<FenceInst>(instruction).getSyncScopeID() == SyncScope::SingleThread) return {};
        return CALL_HOOK(builder, fence, isAcquireOrStronger(order), isReleaseOrStronger(order)),
               Marks{};
      }
      case Instruction::Call:
        return visit_call(cast<CallInst>(instruction));
      case Instruction::Br:
      case Instruction::Switch:
      case Instruction::Ret:
      case Instruction::Unreachable:
        return leave_block(instruction), Marks{};
      case Instruction::And:
      case Instruction::Or:
      case Instruction::Xor:
        return bitwise(cast<BinaryOperator>(instruction), operand(0), operand(1));
      case Instruction::Shl:
      case Instruction::LShr:
      case Instruction::AShr:
        return shifted(cast<BinaryOperator>(instruction), operand(0), operand(1));
      case Instruction::Select:
        return chosen(cast<SelectInst>(instruction), operand(0), operand(1), operand(2));
      case Instruction::Trunc:
        look_for_lost_lanes(instruction);
        return partly(builder.CreateTrunc(operand(0).unset, type), operand(0).tag);
      case Instruction::ZExt:
      case Instruction::SExt:
        return {builder.CreateCast(cast<CastInst>(instruction).getOpcode(), operand(0).unset, type),
                operand(0).tag};
      case Instruction::BitCast:
      case Instruction::Freeze:
        return {builder.CreateBitCast(operand(0).unset, bits_for(type)), operand(0).tag};
      case Instruction::IntToPtr:
        builder.SetInsertPoint(instruction.getNextNode());
        return wholly(type, greater(only_origin(operand(0).tag),
                                    CALL_HOOK(builder, from_integer, &instruction)));
      case Instruction::ExtractElement:
        require_set(instruction.getOperand(1), instruction, checker::Effect::address);
        return partly(builder.CreateExtractElement(operand(0).unset, instruction.getOperand(1)),
                      operand(0).tag);
      case Instruction::InsertElement:
        require_set(instruction.getOperand(2), instruction, checker::Effect::address);
        return partly(builder.CreateInsertElement(operand(0).unset, operand(1).unset,
                                                  instruction.getOperand(2)),
                      greater(operand(0).tag, operand(1).tag));
      case Instruction::ShuffleVector: {
        // An element that the mask leaves open is never used, and must not poison the others.
        SmallVector<int> mask(cast<ShuffleVectorInst>(instruction).getShuffleMask());
        std::replace(mask.begin(), mask.end(), -1, 0);
        return partly(builder.CreateShuffleVector(operand(0).unset, operand(1).unset, mask),
                      greater(operand(0).tag, operand(1).tag));
      }
      default:
        return compute(instruction, instruction.operands());
    }
  }

  Marks compute(Instruction& instruction, User::op_range operands) {
    const std::vector<Marks> marks = marks_of_all(operands);
    const auto* const checked = dyn_cast<WithOverflowInst>(&instruction);
    const unsigned opcode =
        checked != nullptr ? unsigned{checked->getBinaryOp()} : instruction.getOpcode();
    if (opcode == Instruction::Mul && !instruction.getType()->isVectorTy())
      return product(instruction, marks[0], marks[1]);
    if (instruction.isIntDivRem() && !isa<Constant>(instruction.getOperand(1)))
      spare_trap(instruction);
    return mixed(instruction.getType(), marks);
  }

  // A divisor that is unset, or that Clang's check has reported, must not stop this machine.
  void spare_trap(Instruction& division) {
    Type* const type = division.getType();
    Value* const divisor = division.getOperand(1);
    Value* const least =
        ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
    Value* traps = builder.CreateIsNull(divisor);
    if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
      traps = builder.CreateOr(
          traps, builder.CreateAnd(builder.CreateICmpEQ(division.getOperand(0), least),
                                   builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
    }
    division.setOperand(1, builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
  }

  // To take a ballot's upper half as well, by a shift, is sound.
  void look_for_lost_lanes(Instruction& cut) {
    Value* const whole = cut.getOperand(0);
    const auto shifts = [&](const User* user) {
      return isa<LShrOperator>(user) && isa<Constant>(user->getOperand(1));
    };
    if (!amd_ || !whole->getType()->isIntegerTy(64) || isa<Constant>(whole) || is_hidden(cut) ||
        any_of(whole->users(), shifts))
      return;
    const unsigned bits = width_of(cut.getType());
    Value* const is_ballot =
        builder.CreateICmpEQ(marks_of(whole).tag, builder.getInt32(tags::lanes));
    rarely(builder.CreateAnd(is_ballot, builder.CreateIsNotNull(builder.CreateLShr(whole, bits))),
           nullptr, [&] { return CALL_HOOK(builder, ballot_cut, places.of(cut), bits); });
  }

  void leave_block(Instruction& end) {
    if (end.getNumOperands() == 0 || isa<BasicBlock>(end.getOperand(0))) return;
    Value* const value = end.getOperand(0);
    if (unsigned word = 0; isa<ReturnInst>(end)) {
      pass(value, result, word);
    } else if (is_hidden(end)) {  // One of Clang's checks, which has nothing to say of garbage.
      end.setOperand(0, builder.CreateOr(value, is_origin(marks_of(value).tag)));
    } else {
      require_set(value, end, checker::Effect::branch);
    }
  }

  Marks visit_call(CallInst& call) {
    const Function* const callee = call.getCalledFunction();
    if (is_undefined_check(call)) return report_undefined(call), Marks{};
    if (name_of_callee(call) == index_marker) {
      needless_.push_back(&call);
      return marks_of(call.getArgOperand(0));
    }
    if (isa<IntrinsicInst>(call) || instructions_.count(callee) > 0) return visit_instruction(call);
    if (callee != nullptr && (is_of_c_library(*callee) ||
                              callee->hasFnAttribute(Attribute::DisableSanitizerInstrumentation))) {
      const bool prints = callee->getName() == "printf";
      for (Value* const argument : call.args())
        require_set(argument, call, prints ? checker::Effect::printed : checker::Effect::atomic);
      return visit_instruction(call);
    }
    require_set(call.getCalledOperand(), call, checker::Effect::address);
    const bool has_result = !call.getType()->isVoidTy();
    if (!is_hidden(call)) CALL_HOOK(builder, call, places.of(call));
    unsigned word = 0;
    for (Value* const argument : call.args()) pass(argument, arguments, word);
    if (word = 0; has_result && (callee == nullptr || is_of_runtime(*callee)))
      pass(Constant::getNullValue(call.getType()), result, word);
    builder.SetInsertPoint(call.getNextNode());
    if (!is_hidden(call)) CALL_HOOK(builder, return );
    word = 0;
    return has_result ? receive(call.getType(), result, word) : Marks{};
  }

  // A call that stands for one instruction.
  Marks visit_instruction(CallInst& call) {
    if (auto* const moves = dyn_cast<MemTransferInst>(&call)) {
      copy(call, moves->getRawDest(), moves->getDestAlign(), moves->getRawSource(),
           moves->getSourceAlign(), moves->getLength());
    } else if (auto* const fills = dyn_cast<MemSetInst>(&call)) {
      require_set(fills->getValue(), call, checker::Effect::call);
      fill(call, fills->getRawDest(), fills->getDestAlign(), fills->getLength());
    } else if (call.isLifetimeStartOrEnd()) {
      Value* const local = tag_of_operand(call, call.arg_size() - 1);
      is_lifetime(&call, Intrinsic::lifetime_start) ? CALL_HOOK(builder, local_begins, local)
                                                    : CALL_HOOK(builder, local_ends, local);
      needless_.push_back(&call);
    } else if (const std::uint64_t bytes =
                   is_of_c_library(*call.getCalledFunction()) ? bytes_stored_by(call) : 0) {
      for (Value* const argument : call.args()) {
        if (argument->getType()->isPointerTy())
          fill(call, argument, Align(std::min<std::uint64_t>(bytes, 8)), builder.getInt64(bytes));
      }
    }
    if (call.getType()->isVoidTy()) return {};
    if (call.getType()->isPointerTy() && call.arg_size() > 0)
      return wholly(call.getType(), tag_of_operand(call, 0));
    return compute(call, call.args());
  }

  // The handler's first argument describes the types. Each has its width and sign, and its name.
  void report_undefined(CallInst& handler) {
    using checker::Undefined;
    const Undefined what =
        StringSwitch<Undefined>(name_of_callee(handler).drop_front(std::strlen("__ubsan_handle_")))
            .StartsWith("add", Undefined::add)
            .StartsWith("sub", Undefined::subtract)
            .StartsWith("mul", Undefined::multiply)
            .StartsWith("negate", Undefined::negate)
            .StartsWith("divrem", Undefined::divide)
            .StartsWith("shift", Undefined::shift)
            .Default(Undefined::convert);
    const auto contents = [](Value* pointer) {
      return cast<GlobalVariable>(pointer->stripPointerCasts())->getInitializer();
    };
    const Constant* const data = contents(handler.getArgOperand(0));
    const Constant* const first = contents(data->getOperand(1));
    const Constant* const last = contents(data->getOperand(data->getNumOperands() - 1));
    const auto name = [&](const Constant* type) {
      return text(module, cast<ConstantDataArray>(type->getOperand(2))->getAsCString());
    };
    const auto number = [&](unsigned i, const Constant* type) -> Value* {
      const std::uint64_t traits = cast<ConstantInt>(type->getOperand(1))->getZExtValue();
      if (i == 0 || what == Undefined::convert) return builder.getInt64(0);
      Type* const own = builder.getIntNTy(1U << std::min<std::uint64_t>(traits / 2, 6));
      return builder.CreateIntCast(builder.CreateTrunc(handler.getArgOperand(i), own),
                                   builder.getInt64Ty(), traits % 2 != 0);
    };
    const unsigned count = handler.arg_size();
    CALL_HOOK(builder, undefined, places.of(handler), what, name(first), name(last),
              number(count - 2, first), number(count - 1, last));
    needless_.push_back(&handler);
  }

  const Functions& instructions_;
  bool amd_;
  std::vector<CallInst*> needless_;
};

}  // namespace lower
