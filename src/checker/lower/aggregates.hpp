// Structs travel through memory only. Then every value in a register is a number, a pointer or a
// vector, and a struct that is passed or returned is a copy like any other.
#pragma once

#include "ir.hpp"

namespace lower {

inline void copy_parameters(Function& function) {
  for (Argument& parameter : function.args()) {
    if (!parameter.hasByValAttr() || function.isDeclaration()) continue;
    AllocaInst* const own = new_local(function, parameter.getParamByValType());
    own->setAlignment(parameter.getParamAlign().valueOrOne());
    parameter.replaceAllUsesWith(own);
    Builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateMemCpy(own, own->getAlign(), &parameter, Align(1),
                      bytes_of(*function.getParent(), own->getAllocatedType()));
  }
}

// The last parameter takes the result.
inline FunctionType* with_result_in_memory(FunctionType* type) {
  std::vector<Type*> parameters = type->params();
  parameters.push_back(PointerType::get(type->getContext(), 0));
  return FunctionType::get(Type::getVoidTy(type->getContext()), parameters, false);
}

inline void return_in_memory(Function* old) {
  Function* const function = Function::Create(with_result_in_memory(old->getFunctionType()),
                                              old->getLinkage(), "", old->getParent());
  function->takeName(old);
  function->copyAttributesFrom(old);
  function->copyMetadata(old, 0);
  function->splice(function->begin(), old);
  for (Argument& parameter : old->args())
    parameter.replaceAllUsesWith(function->getArg(parameter.getArgNo()));
  for (ReturnInst* const end : all_of_kind<ReturnInst>(*function)) {
    Builder builder(end);
    builder.CreateAlignedStore(end->getReturnValue(), function->getArg(unsigned(old->arg_size())),
                               Align(1));
    replace(end, builder.CreateRetVoid());
  }
  old->replaceAllUsesWith(function);
  old->eraseFromParent();
}

inline void receive_in_memory(CallInst* old) {
  Builder builder(old);
  AllocaInst* const result = new_local(*old->getFunction(), old->getType());
  std::vector<Value*> arguments(old->arg_begin(), old->arg_end());
  arguments.push_back(result);
  builder
      .CreateCall(with_result_in_memory(old->getFunctionType()), old->getCalledOperand(), arguments)
      ->setAttributes(old->getAttributes());
  replace(old, builder.CreateLoad(old->getType(), result));
}

// Clang stores such a value at once: whole, or else member by member from the first.
inline void copy_instead(LoadInst* load) {
  StoreInst* first = nullptr;
  std::vector<Instruction*> needless;
  for (User* const user : load->users()) {
    auto* const member = dyn_cast<ExtractValueInst>(user);
    auto* const store =
        dyn_cast<StoreInst>(member != nullptr && member->hasOneUse() ? member->user_back() : user);
    if (store == nullptr) return;
    if (member == nullptr || member->getIndices()[0] == 0) first = store;
    needless.push_back(store);
    if (member != nullptr) needless.push_back(member);
  }
  if (first != nullptr) {
    Builder(first).CreateMemCpy(first->getPointerOperand(), first->getAlign(),
                                load->getPointerOperand(), Align(1),
                                bytes_of(*load->getModule(), load->getType()));
  }
  for (Instruction* const instruction : needless) instruction->eraseFromParent();
  load->eraseFromParent();
}

inline void pass_structs_in_memory(Module& module) {
  for (Function& function : make_early_inc_range(module)) {
    if (function.getReturnType()->isAggregateType() && !function.isIntrinsic())
      return_in_memory(&function);
  }
  for (Function& function : module) {
    copy_parameters(function);
    for (CallInst* const call : all_of_kind<CallInst>(function)) {
      if (call->getType()->isAggregateType() && !isa<IntrinsicInst>(call)) receive_in_memory(call);
    }
    for (LoadInst* const load : all_of_kind<LoadInst>(function)) {
      if (load->getType()->isAggregateType()) copy_instead(load);
    }
  }
}

}  // namespace lower
