// The marks of one function's values. It finds them for constants, arguments and local variables,
// and moves them through calls. watch.hpp adds those of each instruction.
#pragma once

#include <llvm/Analysis/ValueTracking.h>

#include <vector>

#include "marks.hpp"
#include "places.hpp"
#include "registers.hpp"
#include "variables.hpp"

namespace lower {

class MarkedFunction : protected MarkRules {
 protected:
  MarkedFunction(Function& its_function, Builder& its_builder, Places& its_places,
                 const Variables& variables)
      : MarkRules(its_builder),
        function(its_function),
        module(*function.getParent()),
        places(its_places),
        variables_(variables) {}

  Marks marks_of(Value* value) {
    if (const auto found = known.find(value); found != known.end()) return found->second;
    auto* const variable = value->getType()->isPointerTy()
                               ? dyn_cast<GlobalVariable>(getUnderlyingObject(value, 0))
                               : nullptr;
    if (variable == nullptr) return set(value->getType());
    if (known.count(variable) == 0) known[variable] = set(variable->getType(), tag_of(variable));
    return known[variable];
  }
  Value* tag_of_operand(const User& user, unsigned number) {
    return marks_of(user.getOperand(number)).tag;
  }

  void require_set(Value* value, const Instruction& user, checker::Effect effect) {
    Value* const tag = marks_of(value).tag;
    rarely(is_origin(tag), nullptr,
           [&] { return CALL_HOOK(builder, use, places.of(user), tag, effect); });
  }

  // A value's marks cross a call in words of eight bytes.
  void pass(Value* value, const char* list, unsigned& word) {
    const Marks marks = marks_of(value);
    Value* const unset = as_integer(marks.unset);
    for (unsigned bit = 0; bit < width_of(unset->getType()); bit += 64, ++word) {
      builder.CreateStore(
          builder.CreateZExtOrTrunc(builder.CreateLShr(unset, bit), builder.getInt64Ty()),
          member(list, word, 0));
      builder.CreateStore(builder.CreateZExt(marks.tag, builder.getInt64Ty()),
                          member(list, word, 1));
    }
  }
  Marks receive(Type* type, const char* list, unsigned& word) {
    Value* const tag = builder.CreateLoad(builder.getInt32Ty(), member(list, word, 1));
    Value* const unset = from_words(type, [&](unsigned /*byte*/) {
      return builder.CreateLoad(builder.getInt64Ty(), member(list, word++, 0));
    });
    return {unset, tag};
  }

  // Joins the unset bits that `word_at` gives for each eight bytes.
  template <typename WordAt>
  Value* from_words(Type* type, WordAt word_at) {
    Type* const bits = bits_for(type);
    Type* const whole = builder.getIntNTy(width_of(bits));
    Value* unset = builder.CreateZExtOrTrunc(word_at(0), whole);
    for (unsigned bit = 64; bit < width_of(bits); bit += 64) {
      unset = builder.CreateOr(unset,
                               builder.CreateShl(builder.CreateZExt(word_at(bit / 8), whole), bit));
    }
    return builder.CreateBitCast(unset, bits);
  }

  // A GPU keeps a small array in registers, where no alignment is needed.
  void declare_local(AllocaInst& variable) {
    variable.setAlignment(std::max(variable.getAlign(), Align(16)));
    Constant* name = text(module, "");
    Constant* declared = Constant::getNullValue(builder.getPtrTy());
    if (const MDNode* const note = variable.getMetadata(declaration_key)) {
      const auto line = static_cast<std::uint32_t>(
          mdconst::extract<ConstantInt>(note->getOperand(2))->getZExtValue());
      name = text(module, cast<MDString>(note->getOperand(0))->getString());
      declared = places.in_file(cast<MDString>(note->getOperand(1))->getString(), {"", line});
    }
    Value* const count = builder.CreateZExtOrTrunc(variable.getArraySize(), builder.getInt64Ty());
    Value* const bytes =
        builder.CreateMul(count, builder.getInt64(bytes_of(module, variable.getAllocatedType())));
    Value* const tag = CALL_HOOK(
        builder, local,
        table(module,
              {name, declared, builder.getInt64(variable.getAllocatedType()->isArrayTy() ? 1 : 0)}),
        &variable, bytes);
    known[&variable] = set(variable.getType(), tag);
    if (none_of(variable.users(),
                [](const User* user) { return is_lifetime(user, Intrinsic::lifetime_start); })) {
      CALL_HOOK(builder, local_begins, tag);
    }
  }

  Function& function;
  Module& module;
  Places& places;
  DenseMap<Value*, Marks> known;

 private:
  Value* member(const char* list, unsigned word, unsigned half) {
    return builder.CreateConstGEP1_64(builder.getInt64Ty(), runtime_variable(module, list),
                                      2 * word + half);
  }

  Value* tag_of(GlobalVariable* global) {
    const auto found = variables_.find(global);
    if (found == variables_.end()) return builder.getInt32(tags::trusted);
    Builder at_start(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    const Variable& variable = found->second;
    if (variable.tag == nullptr) return CALL_HOOK(at_start, object_at, global);
    Value* const tag = at_start.CreateLoad(builder.getInt32Ty(), variable.tag);
    if (variable.space > Space::shared) return tag;
    return at_start.CreateAdd(
        tag, at_start.CreateLoad(builder.getInt32Ty(),
                                 runtime_variable(module, "kernelcheck_block_stamp")));
  }

  const Variables& variables_;
};

}  // namespace lower
