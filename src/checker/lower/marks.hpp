// The marks of a value in a register, and the rules by which an instruction passes them on. A value
// has unset bits exactly if its tag is an origin.
#pragma once

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "ir.hpp"

namespace lower {

namespace tags = checker::tags;

struct Marks {
  Value *unset, *tag;
};

class MarkRules {
 public:
  explicit MarkRules(Builder& its_builder) : builder(its_builder) {}

  // Integers of the same shape. The few structs that LLVM's own functions return count as a byte.
  [[nodiscard]] Type* bits_for(Type* type) const {
    if (auto* const vector = dyn_cast<VectorType>(type))
      return VectorType::get(bits_for(vector->getElementType()), vector);
    return builder.getIntNTy(type->isAggregateType() ? 8 : width_of(type));
  }
  [[nodiscard]] unsigned width_of(Type* type) const {
    return unsigned(module_of(builder).getDataLayout().getTypeSizeInBits(type));
  }
  Value* as_integer(Value* value) {
    return builder.CreateBitOrPointerCast(value, builder.getIntNTy(width_of(value->getType())));
  }

  Marks set(Type* type, Value* tag = nullptr) {
    return {Constant::getNullValue(bits_for(type)),
            tag != nullptr ? tag : builder.getInt32(tags::none)};
  }

  Value* is_origin(Value* tag) { return builder.CreateIsNeg(tag); }
  Value* only_origin(Value* tag) {
    return builder.CreateSelect(is_origin(tag), tag, builder.getInt32(tags::none));
  }
  Value* greater(Value* a, Value* b) {
    return is_zero(a)   ? b
           : is_zero(b) ? a
                        : builder.CreateSelect(builder.CreateICmpUGT(a, b), a, b);
  }

  // All of its bits are unset, or none.
  Marks wholly(Type* type, Value* tag) {
    Type* const bits = bits_for(type);
    return {builder.CreateSelect(is_origin(tag), Constant::getAllOnesValue(bits),
                                 Constant::getNullValue(bits)),
            tag};
  }

  // For a result that may have lost its unset bits.
  Marks partly(Value* unset, Value* tag, Value* tag_if_set = nullptr) {
    if (is_zero(tag)) return set(unset->getType());
    Value* const otherwise = tag_if_set != nullptr ? tag_if_set : builder.getInt32(tags::none);
    return {unset,
            builder.CreateSelect(builder.CreateIsNotNull(as_integer(unset)), tag, otherwise)};
  }

  // Every bit of the result depends on every bit of each operand, or of its own element.
  Marks mixed(Type* type, ArrayRef<Marks> operands) {
    Value* tag = builder.getInt32(tags::none);
    for (const Marks& operand : operands) tag = greater(tag, operand.tag);
    auto* const vector = dyn_cast<VectorType>(type);
    if (vector == nullptr) return wholly(type, only_origin(tag));
    Value* unset = Constant::getNullValue(bits_for(type));
    for (const Marks& operand : operands) {
      auto* const shape = dyn_cast<VectorType>(operand.unset->getType());
      const bool matches =
          shape != nullptr && shape->getElementCount() == vector->getElementCount();
      unset = builder.CreateOr(
          unset, matches
                     ? builder.CreateSExt(builder.CreateIsNotNull(operand.unset), unset->getType())
                     : wholly(type, operand.tag).unset);
    }
    return partly(unset, tag);
  }

  // A bit that is set decides the result alone, if it is 0 for `and` or 1 for `or`.
  Marks bitwise(const BinaryOperator& operation, Marks a, Marks b) {
    Value* unset = builder.CreateOr(a.unset, b.unset);
    for (unsigned side = 0; side < 2 && operation.getOpcode() != Instruction::Xor; ++side) {
      Value* const bits = operation.getOperand(side);
      Value* const open =
          operation.getOpcode() == Instruction::And ? bits : builder.CreateNot(bits);
      unset = builder.CreateAnd(unset, builder.CreateOr(open, side == 0 ? a.unset : b.unset));
    }
    Value* const tag = greater(a.tag, b.tag);
    return partly(unset, tag,
                  builder.CreateZExt(builder.CreateICmpEQ(tag, builder.getInt32(tags::lanes)),
                                     builder.getInt32Ty()));
  }

  Marks shifted(const BinaryOperator& shift, Marks value, Marks count) {
    Value* const moved = builder.CreateBinOp(shift.getOpcode(), value.unset, shift.getOperand(1));
    return partly(builder.CreateOr(moved, mixed(shift.getType(), {count}).unset),
                  greater(value.tag, count.tag));
  }

  // An integer times a zero that is set is zero.
  Marks product(const Instruction& multiply, Marks a, Marks b) {
    const auto unless_zero = [&](Marks own, Value* factor, Marks other) {
      if (is_zero(own.tag)) return own;
      Value* const vanishes = builder.CreateIsNull(builder.CreateOr(factor, other.unset));
      return Marks{own.unset,
                   builder.CreateSelect(vanishes, builder.getInt32(tags::none), own.tag)};
    };
    return mixed(multiply.getType(), {unless_zero(a, multiply.getOperand(1), b),
                                      unless_zero(b, multiply.getOperand(0), a)});
  }

  Marks chosen(const SelectInst& choice, Marks condition, Marks yes, Marks no) {
    Value* const test = choice.getOperand(0);
    Value* const unset = builder.CreateOr(builder.CreateSelect(test, yes.unset, no.unset),
                                          mixed(choice.getType(), {condition}).unset);
    if (test->getType()->isVectorTy())
      return partly(unset, greater(greater(yes.tag, no.tag), condition.tag));
    return {unset, greater(builder.CreateSelect(test, yes.tag, no.tag), condition.tag)};
  }

  // Runs `emit` on a path of its own, and gives its result there and `otherwise` elsewhere.
  template <typename Emit>
  Value* rarely(Value* condition, Value* otherwise, Emit emit) {
    if (is_zero(condition)) return otherwise;
    Instruction* const next = &*builder.GetInsertPoint();
    BasicBlock* const before = next->getParent();
    const DebugLoc location = builder.getCurrentDebugLocation();
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(
        condition, next, false, MDBuilder(next->getContext()).createBranchWeights(1, 1000)));
    builder.SetCurrentDebugLocation(location);
    Value* const result = emit();
    BasicBlock* const aside = builder.GetInsertBlock();
    builder.SetInsertPoint(next);
    if (otherwise == nullptr) return nullptr;
    PHINode* const joined = builder.CreatePHI(otherwise->getType(), 2);
    joined->addIncoming(otherwise, before);
    joined->addIncoming(result, aside);
    return joined;
  }

  static bool is_zero(const Value* value) {
    return isa<Constant>(value) && cast<Constant>(value)->isNullValue();
  }

 protected:
  Builder& builder;
};

}  // namespace lower
