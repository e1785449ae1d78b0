// Gives arithmetic a GPU's results: multiply and add fuse, conversions saturate, and a shift past
// the width is the vendor's.
#pragma once

#include "ir.hpp"

namespace lower {

// The two factors of a product that may fuse, with any sign folded into the first.
inline std::pair<Value*, Value*> factors_of(Builder& builder, Value* value, bool negated) {
  auto* const operation = dyn_cast<Instruction>(value);
  if (operation == nullptr) return {};
  if (operation->getOpcode() == Instruction::FNeg)
    return factors_of(builder, operation->getOperand(0), !negated);
  if (operation->getOpcode() != Instruction::FMul || !operation->hasAllowContract()) return {};
  Value* const first = operation->getOperand(0);
  return {negated ? builder.CreateFNeg(first) : first, operation->getOperand(1)};
}

inline void fuse(BinaryOperator* sum) {
  Builder builder(sum);
  const bool subtracts = sum->getOpcode() == Instruction::FSub;
  for (const unsigned side : {0U, 1U}) {
    const auto [a, b] = factors_of(builder, sum->getOperand(side), subtracts && side == 1);
    if (a == nullptr) continue;
    Value* const other = sum->getOperand(1 - side);
    Value* const addend = subtracts && side == 0 ? builder.CreateFNeg(other) : other;
    return replace(sum, builder.CreateIntrinsic(Intrinsic::fma, {sum->getType()}, {a, b, addend}));
  }
}

// AMD takes the count's low bits. NVIDIA shifts everything out.
inline void limit_shift(BinaryOperator* shift, bool amd) {
  Builder builder(shift);
  Value* const count = shift->getOperand(1);
  Constant* const most =
      ConstantInt::get(count->getType(), count->getType()->getScalarSizeInBits() - 1);
  Value* const fits = builder.CreateICmpULE(count, most);
  if (fits == ConstantInt::getTrue(fits->getType())) return;
  Value* const limited =
      amd ? builder.CreateAnd(count, most) : builder.CreateSelect(fits, count, most);
  Value* const shifted = builder.CreateBinOp(shift->getOpcode(), shift->getOperand(0), limited);
  const bool keeps_bits = amd || shift->getOpcode() == Instruction::AShr;
  replace(shift, keeps_bits ? shifted
                            : builder.CreateSelect(fits, shifted,
                                                   Constant::getNullValue(shift->getType())));
}

inline void compute_as_a_gpu(Function& function, bool fuses, bool amd) {
  for (Instruction* const instruction : all_of_kind(function)) {
    const unsigned opcode = instruction->getOpcode();
    if (opcode == Instruction::FPToSI || opcode == Instruction::FPToUI) {
      Value* const real = instruction->getOperand(0);
      const Intrinsic::ID saturating =
          opcode == Instruction::FPToSI ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat;
      replace(instruction,
              Builder(instruction)
                  .CreateIntrinsic(saturating, {instruction->getType(), real->getType()}, {real}));
    } else if (instruction->isShift()) {
      limit_shift(cast<BinaryOperator>(instruction), amd);
    } else if (fuses && (opcode == Instruction::FAdd || opcode == Instruction::FSub) &&
               instruction->hasAllowContract()) {
      fuse(cast<BinaryOperator>(instruction));
    }
  }
  // Nothing else may fuse, and nothing may be assumed to stay in range.
  for (Instruction& instruction : instructions(function)) {
    instruction.dropPoisonGeneratingFlags();
    if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
    instruction.dropUnknownNonDebugMetadata(
        {LLVMContext::MD_nosanitize, LLVMContext::MD_loop,
         function.getContext().getMDKindID("kernelcheck.declared")});
  }
}

}  // namespace lower
