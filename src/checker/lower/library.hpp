// What device code may call beyond its own file, and what stands in for each such call here.
#pragma once

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <string>

#include "places.hpp"

namespace lower {

// The plugin passes each index through it, with its extent, whether it is a member's, and its type.
inline constexpr const char* index_marker = "__kernelcheck_index";

inline bool is_math(const Function& function) {
  static void* const math = dlopen(LIBM_SO, RTLD_LAZY);
  const std::string name = function.getName().str();
  Dl_info found{};
  return function.isDeclaration() && (is_contained({"abs", "labs", "llabs", "ldexp", "ldexpf",
                                                    "frexp", "frexpf", "modf", "modff"},
                                                   name) ||
                                      (dladdr(dlsym(math, name.c_str()), &found) != 0 &&
                                       StringRef(found.dli_fname).ends_with(LIBM_SO)));
}

inline bool is_of_c_library(const Function& function) {
  return is_math(function) ||
         is_contained({"printf", "clock", "clock_gettime"}, function.getName());
}

inline bool is_of_runtime(const Function& function) {
  const StringRef name = function.getName();
  return function.isDeclaration() &&
         (name.starts_with("_ZN7hip_cpu") || name.starts_with("kernelcheck_"));
}

inline bool is_undefined_check(const CallBase& call) {
  return name_of_callee(call).starts_with("__ubsan_handle_");
}

// The size of what a function of the C library stores through a pointer argument.
inline std::uint64_t bytes_stored_by(const CallBase& call) {
  const StringRef name = name_of_callee(call);
  if (name == "clock_gettime") return sizeof(timespec);
  if (name.starts_with("sincos") || name.starts_with("modf"))
    return bytes_of(*call.getModule(), call.getArgOperand(0)->getType());
  return name.starts_with("frexp") || name.starts_with("remquo") || name.ends_with("_r")
             ? sizeof(int)
             : 0;
}

// Clang has packed the arguments into a struct, as NVIDIA's vprintf wants them.
inline Value* unpacked_printf(Builder& builder, CallInst& call) {
  std::vector<Value*> arguments{call.getArgOperand(0)};
  if (auto* const packed = dyn_cast<AllocaInst>(call.getArgOperand(1))) {
    auto* const type = cast<StructType>(packed->getAllocatedType());
    for (unsigned i = 0; i < type->getNumElements(); ++i) {
      arguments.push_back(
          builder.CreateLoad(type->getElementType(i), builder.CreateStructGEP(type, packed, i)));
    }
  }
  FunctionType* const type = FunctionType::get(builder.getInt32Ty(), {builder.getPtrTy()}, true);
  return builder.CreateCall(call.getModule()->getOrInsertFunction("printf", type), arguments);
}

inline void replace_library_call(CallInst* old) {
  Builder builder(old);
  Module& module = *old->getModule();
  const StringRef name = name_of_callee(*old);
  const auto argument = [&](unsigned i) { return old->getArgOperand(i); };
  const auto crash = [&](const char* what) {
    replace(old, CALL_HOOK(builder, crash, text(module, what)));
  };
  if (name.starts_with("llvm.nvvm.")) {
    CALL_HOOK(builder, cannot_model, text(module, "the builtin " + name.drop_front(5).str()));
    replace(old, old->use_empty() ? nullptr : Constant::getNullValue(old->getType()));
  } else if (name == "llvm.assume" || (name.starts_with("llvm.invariant.") && old->use_empty())) {
    old->eraseFromParent();
  } else if (name == index_marker) {
    old->setArgOperand(3, text(module, text_in(argument(3))));
  } else if (name == "vprintf") {
    replace(old, unpacked_printf(builder, *old));
  } else if (name == "memcpy" || name == "memmove") {
    builder.CreateMemMove(argument(0), Align(1), argument(1), Align(1), argument(2));
    replace(old, argument(0));
  } else if (name == "memset") {
    builder.CreateMemSet(argument(0), builder.CreateTrunc(argument(1), builder.getInt8Ty()),
                         argument(2), Align(1));
    replace(old, argument(0));
  } else if (name == "malloc") {
    replace(old, CALL_HOOK(builder, malloc, argument(0)));
  } else if (name == "free") {
    replace(old, CALL_HOOK(builder, free, argument(0)));
  } else if (name == "__assert_fail") {
    replace(old, CALL_HOOK(builder, assert_fail, argument(0)));
  } else if (name == "abort" || name == "llvm.trap" || name == "llvm.debugtrap") {
    crash("stops with a trap");
  } else if (name == "__ubsan_handle_builtin_unreachable") {
    crash("reaches __builtin_unreachable()");
  } else if (name == "__ubsan_handle_missing_return") {
    if (DISubprogram* const function = old->getFunction()->getSubprogram()) {
      builder.SetCurrentDebugLocation(
          DILocation::get(module.getContext(), function->getLine(), 0, function));
    }
    crash("leaves this function without returning a value");
  }
}

// Only how an integer is widened still matters. The rest is for a GPU, or lets LLVM assume that the
// program has no fault.
inline AttributeList widenings_in(AttributeList old, unsigned parameters, LLVMContext& context) {
  AttributeList kept;
  for (const Attribute::AttrKind kind : {Attribute::ZExt, Attribute::SExt}) {
    if (old.hasRetAttr(kind)) kept = kept.addRetAttribute(context, kind);
    for (unsigned i = 0; i < parameters; ++i) {
      if (old.hasParamAttr(i, kind)) kept = kept.addParamAttribute(context, i, kind);
    }
  }
  for (const Attribute::AttrKind kind : {Attribute::DisableSanitizerInstrumentation,
                                         Attribute::InlineHint, Attribute::AlwaysInline}) {
    if (old.hasFnAttr(kind)) kept = kept.addFnAttribute(context, kind);
  }
  return kept.addFnAttribute(context, Attribute::NoUnwind);
}

inline void call_this_machine(Function& function) {
  if (function.isIntrinsic()) return;
  LLVMContext& context = function.getContext();
  const bool is_pure = function.isDeclaration() && function.doesNotAccessMemory();
  function.setAttributes(
      widenings_in(function.getAttributes(), unsigned(function.arg_size()), context));
  if (is_pure) function.setDoesNotAccessMemory();
  function.setCallingConv(CallingConv::C);
  function.setComdat(nullptr);
  function.setDSOLocal(function.hasLocalLinkage());
  function.setUWTableKind(UWTableKind::Default);
  function.addFnAttr("probe-stack", "inline-asm");  // A huge array must not jump the stack's guard.
  for (CallInst* const call : all_of_kind<CallInst>(function)) {
    if (!isa<IntrinsicInst>(call))
      call->setAttributes(widenings_in(call->getAttributes(), call->arg_size(), context));
    replace_library_call(call);
  }
}

}  // namespace lower
