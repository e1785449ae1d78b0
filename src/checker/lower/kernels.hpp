// Gives each kernel an entry that takes a list of arguments, and describes it to the runtime.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <array>
#include <string>
#include <vector>

#include "library.hpp"
#include "signals.hpp"
#include "variables.hpp"

namespace lower {

struct Kernel {
  std::string symbol, name;
  Function* entry;
  std::vector<std::pair<std::string, std::uint64_t>> parameters;  // Their names and sizes.
  std::uint64_t most_threads = 0;
};

// Older releases of Clang list kernels and their launch bounds apart, and newer ones mark them.
inline MapVector<Function*, std::uint64_t> kernels_and_bounds(Module& module) {
  MapVector<Function*, std::uint64_t> found;
  for (Function& function : module) {
    if (function.getCallingConv() == CallingConv::PTX_Kernel)
      found[&function] = function.getFnAttributeAsParsedInteger("nvvm.maxntid");
  }
  NamedMDNode* const list = module.getOrInsertNamedMetadata("nvvm.annotations");
  for (const MDNode* const entry : list->operands()) {
    auto* const function = mdconst::dyn_extract_or_null<Function>(entry->getOperand(0));
    const StringRef key = cast<MDString>(entry->getOperand(1))->getString();
    if (key == "kernel") found.insert({function, 0});
    if (key == "maxntidx")
      found[function] = mdconst::extract<ConstantInt>(entry->getOperand(2))->getZExtValue();
  }
  module.eraseNamedMetadata(list);
  return found;
}

inline std::string entry_symbol(const Kernel& kernel, const Job& job, Side side) {
  return symbol_for(kernel.symbol, true, job) +
         (side == Side::watched ? ".watched_entry" : ".unwatched_entry");
}

// The entry's own instructions are hidden, since the arguments are the host's.
inline Kernel with_entry(Function& function, const Job& job) {
  Module& module = *function.getParent();
  const StringRef name = function.getSubprogram() != nullptr ? function.getSubprogram()->getName()
                                                             : function.getName();
  Kernel kernel{function.getName().str(), name.split('<').first.str(), nullptr, {}};
  Builder builder(module.getContext());
  kernel.entry =
      Function::Create(FunctionType::get(builder.getVoidTy(), {builder.getPtrTy()}, false),
                       GlobalValue::ExternalLinkage, entry_symbol(kernel, job, job.side), module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", kernel.entry));
  std::vector<Value*> arguments;
  for (Argument& parameter : function.args()) {
    Type* const type =
        parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    Value* const slot =
        builder.CreateConstGEP1_64(builder.getPtrTy(), kernel.entry->getArg(0), arguments.size());
    LoadInst* const address = hidden(builder.CreateLoad(builder.getPtrTy(), slot));
    arguments.push_back(parameter.hasByValAttr()
                            ? address
                            : hidden(builder.CreateAlignedLoad(type, address, Align(1))));
    kernel.parameters.emplace_back(parameter.getName(), bytes_of(module, type));
  }
  hidden(builder.CreateCall(&function, arguments))->setAttributes(function.getAttributes());
  builder.CreateRetVoid();
  function.setLinkage(GlobalValue::InternalLinkage);
  return kernel;
}

inline std::vector<Kernel> give_entries(Module& module, const Job& job) {
  std::vector<Kernel> kernels;
  for (const auto& [function, most_threads] : kernels_and_bounds(module)) {
    if (function->isDeclaration()) continue;
    kernels.push_back(with_entry(*function, job));
    kernels.back().most_threads = most_threads;
  }
  return kernels;
}

// A library's own kernel has no line of the user's, so the call that launched it stands in.
inline void blame_launch_if_foreign(const Kernel& kernel, const Places& places) {
  CallInst* const call = all_of_kind<CallInst>(*kernel.entry).back();
  if (!places.is_foreign(call->getCalledFunction()->getSubprogram())) return;
  Builder builder(call);
  hidden(CALL_HOOK(builder, called_by_host));
}

// The functions and variables that a kernel names, however indirectly.
inline SetVector<Constant*> reached_from(Function* entry) {
  SetVector<Constant*> reached;
  reached.insert(entry);
  const auto add_operands = [&](User& user) {
    for (Value* const operand : user.operands()) {
      if (isa_and_nonnull<Constant>(operand) && !isa<ConstantData>(operand))
        reached.insert(cast<Constant>(operand));
    }
  };
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows meanwhile.
  for (std::size_t i = 0; i < reached.size(); ++i) {
    add_operands(*reached[i]);
    if (auto* const function = dyn_cast<Function>(reached[i]))
      for_each(instructions(*function), add_operands);
  }
  return reached;
}

// Whether it may order some threads and not others. A function of another file may do anything.
inline bool may_order_threads(Function& function) {
  if (!function.isDeclaration())
    return any_of(instructions(function), [](const Instruction& one) { return one.isAtomic(); });
  const std::string name = demangle(function.getName());
  const auto is_called = [&](const char* known) { return StringRef(name).starts_with(known); };
  if (any_of(std::array{"kernelcheck_update", "kernelcheck_scoped_fence",
                        "kernelcheck_synchronise_lanes", "kernelcheck_named_barrier",
                        "kernelcheck_mbarrier"},
             is_called))
    return true;
  return !function.isIntrinsic() && !is_of_c_library(function) && !function.doesNotAccessMemory() &&
         none_of(
             std::array{"kernelcheck_", "__ubsan", "hip_cpu::__synchronise_block(",
                        "hip_cpu::barrier(", "hip_cpu::shuffle_bits(", "hip_cpu::vote(",
                        "hip_cpu::own_lane(", "hip_cpu::observer::grid_", "hip_cpu::cannot_model("},
             is_called);
}

inline void describe(const Kernel& kernel, const Variables& variables, const Job& job) {
  Module& module = *kernel.entry->getParent();
  Builder builder(module.getContext());
  std::vector<Constant*> parameters, extern_arrays;
  for (const auto& [name, bytes] : kernel.parameters)
    parameters.insert(parameters.end(), {text(module, name), builder.getInt64(bytes)});
  std::uint64_t static_bytes = 0;
  const SetVector<Constant*> all_reached = reached_from(kernel.entry);
  const bool hands_off = Signals(all_reached).heeded;
  bool only_barriers = !hands_off;
  for (Constant* const reached : all_reached) {
    if (auto* const function = dyn_cast<Function>(reached))
      only_barriers &= !may_order_threads(*function);
    const auto found = variables.find(dyn_cast<GlobalVariable>(reached));
    if (found == variables.end()) continue;
    const Variable& variable = found->second;
    if (variable.space == Space::shared) static_bytes += variable.bytes;
    if (variable.space == Space::extern_shared) extern_arrays.push_back(variable.tag);
  }
  Constant* unwatched = Constant::getNullValue(builder.getPtrTy());
  if (job.with_unwatched)
    unwatched = Function::Create(kernel.entry->getFunctionType(), GlobalValue::ExternalLinkage,
                                 entry_symbol(kernel, job, Side::unwatched), module);
  auto* const description = cast<GlobalVariable>(
      table(module, {text(module, kernel.name), table(module, parameters),
                     table(module, extern_arrays), builder.getInt64(kernel.parameters.size()),
                     builder.getInt64(extern_arrays.size()), builder.getInt64(kernel.most_threads),
                     builder.getInt64(static_bytes), builder.getInt64(only_barriers ? 1 : 0),
                     builder.getInt64(hands_off ? 1 : 0), kernel.entry, unwatched}));
  description->setName(symbol_for(kernel.symbol, true, job) + ".kernel");
  description->setLinkage(GlobalValue::ExternalLinkage);
  description->setVisibility(GlobalValue::HiddenVisibility);
}

}  // namespace lower
