// What every step needs: calls of the runtime's hooks, tables of constants, and LLVM's own passes.
#pragma once

#include <llvm/IR/Constants.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <type_traits>
#include <vector>

#include <kernelcheck/instructions.hpp>

#include "../runtime/hooks.hpp"
#include "lower.hpp"

namespace checker {
using namespace kernelcheck;  // The instructions are hooks too.
}

namespace lower {

using namespace llvm;
using Builder = IRBuilder<>;

template <typename T>
Type* type_for(LLVMContext& context) {
  if constexpr (std::is_void_v<T>) {
    return Type::getVoidTy(context);
  } else if constexpr (std::is_pointer_v<T>) {
    return PointerType::get(context, 0);
  } else if constexpr (std::is_same_v<T, checker::Marks>) {
    return StructType::get(Type::getInt64Ty(context), Type::getInt64Ty(context));
  } else {
    return Type::getIntNTy(context, 8 * sizeof(T));
  }
}

template <typename Result, typename... Parameters>
FunctionCallee declare(Module& module, const char* name, Result (* /*type*/)(Parameters...)) {
  LLVMContext& context = module.getContext();
  return module.getOrInsertFunction(
      name,
      FunctionType::get(type_for<Result>(context), {type_for<Parameters>(context)...}, false));
}

inline Module& module_of(const Builder& builder) {
  return *builder.GetInsertBlock()->getModule();
}

// A hook's argument: a value, or a number or a text that is known now.
struct Operand {
  template <typename Number,
            typename = std::enable_if_t<!std::is_pointer_v<Number> && !std::is_class_v<Number>>>
  Operand(Number known) : number(static_cast<std::uint64_t>(known)) {}
  Operand(Value* computed) : value(computed) {}
  Value* value = nullptr;
  std::uint64_t number = 0;
};

inline CallInst* call_hook(Builder& builder, FunctionCallee hook,
                           std::initializer_list<Operand> operands) {
  std::vector<Value*> arguments;
  for (const Operand& operand : operands) {
    Type* const type = hook.getFunctionType()->getParamType(unsigned(arguments.size()));
    arguments.push_back(operand.value == nullptr ? ConstantInt::get(type, operand.number)
                        : type->isPointerTy()    ? operand.value
                                                 : builder.CreateZExtOrTrunc(operand.value, type));
  }
  CallInst* const made = builder.CreateCall(hook, arguments);
  made->setDoesNotThrow();
  cast<Function>(hook.getCallee())->addFnAttr(Attribute::NonLazyBind);  // It saves a jump.
  return made;
}

#define CALL_HOOK(builder, name, ...)                                                              \
  call_hook(                                                                                       \
      builder,                                                                                     \
      declare(module_of(builder), "kernelcheck_" #name, decltype(&checker::kernelcheck_##name){}), \
      {__VA_ARGS__})

inline GlobalVariable* runtime_variable(Module& module, StringRef name) {
  return cast<GlobalVariable>(module.getOrInsertGlobal(name, Type::getInt8Ty(module.getContext())));
}

// Data for the runtime, which is no variable of the program's.
inline GlobalVariable* table(Module& module, Constant* contents) {
  auto* const made = new GlobalVariable(module, contents->getType(), true,
                                        GlobalValue::PrivateLinkage, contents, "kernelcheck.table");
  made->setAlignment(Align(8));
  return made;
}
inline Constant* table(Module& module, ArrayRef<Constant*> members) {
  return table(module, ConstantStruct::getAnon(module.getContext(), members));
}
inline Constant* text(Module& module, StringRef characters) {
  return table(module, ConstantDataArray::getString(module.getContext(), characters));
}
inline bool is_table(const GlobalVariable& variable) {
  return variable.getName().starts_with("kernelcheck.");
}

inline StringRef text_in(const Value* pointer) {
  const auto* const variable = cast<GlobalVariable>(pointer->stripPointerCasts());
  const auto* const characters = dyn_cast<ConstantDataArray>(variable->getInitializer());
  return characters != nullptr ? characters->getAsCString() : "";
}

// Instructions that a step adds for itself, and that later steps leave alone.
inline bool is_hidden(const Instruction& instruction) {
  return instruction.hasMetadata(LLVMContext::MD_nosanitize);
}
template <typename One>
One* hidden(One* instruction) {
  instruction->setMetadata(LLVMContext::MD_nosanitize, MDNode::get(instruction->getContext(), {}));
  return instruction;
}

// A list of them, so that a step may add and erase as it goes.
template <typename One = Instruction>
std::vector<One*> all_of_kind(Function& function) {
  std::vector<One*> found;
  for (Instruction& instruction : instructions(function)) {
    if (auto* const one = dyn_cast<One>(&instruction)) found.push_back(one);
  }
  return found;
}

inline StringRef name_of_callee(const CallBase& call) {
  const auto* const callee = dyn_cast<Function>(call.getCalledOperand());
  return callee != nullptr ? callee->getName() : "";
}

inline void replace(Instruction* old, Value* with) {
  if (!old->use_empty()) old->replaceAllUsesWith(with);
  old->eraseFromParent();
}

inline AllocaInst* new_local(Function& function, Type* type) {
  return Builder(&*function.getEntryBlock().begin()).CreateAlloca(type);
}

inline std::uint64_t bytes_of(const Module& module, Type* type) {
  return module.getDataLayout().getTypeAllocSize(type);
}

// Returns the place in which to put calls that run before the program's own constructors.
inline Instruction* new_constructor(Module& module, int priority) {
  LLVMContext& context = module.getContext();
  Function* const function =
      Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                       GlobalValue::InternalLinkage, "kernelcheck.start", module);
  appendToGlobalCtors(module, function, priority);
  return Builder(BasicBlock::Create(context, "", function)).CreateRetVoid();
}

}  // namespace lower
