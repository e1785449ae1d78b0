// The variables of the device. The watched side defines them, and the other two share them. Only
// shared memory is each side's own.
#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <map>
#include <string>
#include <tuple>

#include "ir.hpp"

namespace lower {

using checker::Space;

struct Variable {
  Space space = Space::device;
  std::string name, type;  // Empty for one that the compiler made, such as a literal.
  bool is_private = false;
  std::uint64_t bytes = 0, alignment = 1;
  GlobalVariable* tag = nullptr;  // It is set when the program starts.
};

using Variables = MapVector<GlobalVariable*, Variable>;

inline bool is_built_in(const GlobalVariable& variable) {
  return variable.isDeclaration() &&
         is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"},
                      variable.getName());
}

// All three sides must come to the same symbol.
inline std::string symbol_for(StringRef name, bool is_private, const Job& job) {
  return is_private ? name.str() + "." + job.id : name.str();
}

// From the annotations of the plugin and of __managed__.
inline std::map<const Value*, Variable> take_annotations(Module& module) {
  std::map<const Value*, Variable> found;
  GlobalVariable* const list = module.getNamedGlobal("llvm.global.annotations");
  if (list == nullptr) return found;
  for (const Value* const entry : list->getInitializer()->operand_values()) {
    Variable& variable = found[cast<User>(entry)->getOperand(0)->stripPointerCasts()];
    StringRef annotation = text_in(cast<User>(entry)->getOperand(1));
    if (annotation == "managed") variable.space = Space::managed;
    variable.is_private |= annotation.starts_with("private ");
    if (annotation.consume_front("private ") || annotation.consume_front("public "))
      std::tie(variable.name, variable.type) = annotation.split(' ');
  }
  list->eraseFromParent();
  return found;
}

// In the one address space that this machine has.
inline GlobalVariable* replace_variable(GlobalVariable* old, Type* type, Constant* contents,
                                        GlobalValue::LinkageTypes linkage,
                                        const std::string& symbol) {
  old->setName("");
  auto* const made = new GlobalVariable(*old->getParent(), type, false, linkage, contents, symbol);
  // It starts at the first bank, and at a cache line, so that no count depends on the linker.
  made->setAlignment(std::max(old->getAlign().valueOrOne(), Align(contents != nullptr ? 256 : 1)));
  SmallVector<DIGlobalVariableExpression*> descriptions;
  old->getDebugInfo(descriptions);
  for (DIGlobalVariableExpression* const one : descriptions) {
    LLVMContext& context = old->getContext();
    if (contents != nullptr)
      made->addDebugInfo(DIGlobalVariableExpression::get(context, one->getVariable(),
                                                         DIExpression::get(context, {})));
  }
  old->replaceAllUsesWith(ConstantExpr::getPointerBitCastOrAddrSpaceCast(made, old->getType()));
  old->eraseFromParent();
  return made;
}

inline GlobalVariable* declare_instead(GlobalVariable* old, const std::string& symbol) {
  return replace_variable(old, old->getValueType(), nullptr, GlobalValue::ExternalLinkage, symbol);
}

inline Space space_of(const GlobalVariable& variable, Space annotated) {
  constexpr unsigned nvidia_shared = 3, nvidia_constant = 4;
  if (variable.getAddressSpace() == nvidia_shared)
    return variable.isDeclaration() ? Space::extern_shared : Space::shared;
  return variable.getAddressSpace() == nvidia_constant || variable.isConstant() ? Space::constant
                                                                                : annotated;
}

// An extern array stays a declaration, until its tag has been taken.
inline GlobalVariable* place_variable(GlobalVariable* old, const Variable& variable,
                                      const Job& job) {
  const bool is_private = variable.is_private || old->hasLocalLinkage();
  // The host has a table of virtual functions, or a constexpr array, under the same name.
  const bool is_users =
      old->isDeclaration() ? !old->getName().starts_with("_ZT") : !variable.name.empty();
  std::string symbol = symbol_for(old->getName(), is_private, job) + (is_users ? "" : ".device");
  const bool is_own = job.side == Side::watched || variable.space == Space::shared;
  if (old->isDeclaration() || !is_own) return declare_instead(old, symbol);

  LLVMContext& context = old->getContext();
  Constant* contents = old->getInitializer();
  if (isa<UndefValue>(contents)) contents = Constant::getNullValue(contents->getType());
  Constant* const gap =
      ConstantAggregateZero::get(ArrayType::get(Type::getInt8Ty(context), checker::variable_gap));
  contents = ConstantStruct::getAnon({contents, gap});
  if (job.side == Side::unwatched) symbol += ".unwatched";
  GlobalVariable* const made = replace_variable(
      old, contents->getType(), contents,
      old->isWeakForLinker() ? GlobalValue::WeakAnyLinkage : GlobalValue::ExternalLinkage, symbol);
  made->setThreadLocal(job.side == Side::unwatched);
  if (is_private) made->setVisibility(GlobalValue::HiddenVisibility);
  return made;
}

// Clang's own checks describe their types in variables that have no name. They are left alone.
inline Variables place_variables(Module& module, std::map<const Value*, Variable> annotated,
                                 const Job& job) {
  std::vector<GlobalVariable*> all;
  for (GlobalVariable& old : module.globals()) {
    if (old.hasName() && !is_table(old)) all.push_back(&old);
  }
  Variables variables;
  for (GlobalVariable* const old : all) {
    if (is_built_in(*old)) {
      GlobalVariable* const made = declare_instead(old, old->getName().str());
      if (made->getName() != "warpSize") made->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
      continue;
    }
    Variable variable = annotated[old];
    variable.space = space_of(*old, variable.space);
    variable.bytes = old->getValueType()->isSized() ? bytes_of(module, old->getValueType()) : 0;
    variable.alignment = old->getAlign().valueOrOne().value();
    if (variable.space == Space::extern_shared)
      variable.name = StringRef(demangle(old->getName())).rsplit("::").second;
    if (variable.space == Space::extern_shared && variable.name.empty())
      variable.name = old->getName();
    variables[place_variable(old, variable, job)] = variable;
  }
  return variables;
}

// Another file's variable has its tag in that file, so a pointer to it is looked up.
inline void announce_variables(Module& module, Variables& variables) {
  Builder builder(new_constructor(module, 101));
  for (auto& [global, variable] : variables) {
    const bool is_extern = variable.space == Space::extern_shared;
    if (global->isDeclaration() && !is_extern) continue;
    variable.tag = table(module, builder.getInt32(0));
    variable.tag->setConstant(false);
    Constant* const start = is_extern ? Constant::getNullValue(builder.getPtrTy()) : global;
    builder.CreateStore(
        CALL_HOOK(builder, add_variable, start, variable.bytes, variable.alignment,
                  text(module, variable.name), text(module, variable.type), variable.space),
        variable.tag);
  }
}

// A GPU points every extern array at one buffer. Unwatched blocks have one for each core.
inline void join_extern_arrays(Module& module, const Variables& variables, Side side) {
  Builder builder(module.getContext());
  Constant* buffer = nullptr;
  for (const auto& [global, variable] : variables) {
    if (variable.space != Space::extern_shared) continue;
    if (buffer == nullptr && side == Side::watched) {
      buffer = ConstantExpr::getGetElementPtr(
          builder.getInt8Ty(), runtime_variable(module, "kernelcheck_dynamic_shared"),
          builder.getInt64(checker::dynamic_shared_bytes));
    } else if (buffer == nullptr) {
      Type* const type = ArrayType::get(builder.getInt8Ty(), checker::dynamic_shared_bytes);
      auto* const own =
          new GlobalVariable(module, type, false, GlobalValue::WeakAnyLinkage,
                             Constant::getNullValue(type), "kernelcheck.dynamic_shared");
      own->setThreadLocal(true);
      own->setAlignment(Align(1024));
      buffer = own;
    }
    global->replaceAllUsesWith(buffer);
  }
}

}  // namespace lower
