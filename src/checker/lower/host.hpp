// The host's side. Its variables become the device's, its kernels are announced, and its hooks look
// for the GPU's memory.
#pragma once

#include <llvm/Analysis/CaptureTracking.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>

#include <map>
#include <set>
#include <string>

#include "../runtime/host_hooks.hpp"
#include "host_uses.hpp"
#include "places.hpp"
#include "variables.hpp"

namespace lower {

class Host {
 public:
  Host(Module& module, const Job& job) : module_(module), job_(job), places_(module, job) {}

  // LLVM's passes come between these two, and may drop any place that has been made. So each step
  // needs an object of its own.
  void prepare() {
    announce_file();
    for (Function& function : module_) note_calls(function);
  }
  void watch() {
    // Hooks are uses too, so the program's own are found first.
    for (Function& function : module_) find_uses(function);
    for (Function& function : module_) watch_accesses(function);
    announce_calls();
    stand_in_for_library();
  }

 private:
  // Clang registers each kernel and variable with CUDA's runtime, in a function of its own.
  void announce_file() {
    std::map<const Value*, Variable> annotated = take_annotations(module_);
    Builder builder(new_constructor(module_, 101));
    CALL_HOOK(builder, add_file, text(module_, job_.arch), job_.cuda);
    for (const auto& [file, line, note] : job_.facts.notes) {
      CALL_HOOK(builder, add_note, text(module_, places_.path_of(file)), line, text(module_, note));
    }
    for (const auto& [file, line, words] : job_.facts.allowances) {
      CALL_HOOK(builder, add_allowance, text(module_, places_.path_of(file)), line,
                text(module_, words));
    }
    Function* const registers = module_.getFunction("__cuda_register_globals");
    if (registers == nullptr) return;
    for (const CallInst* const registered : all_of_kind<CallInst>(*registers)) {
      Value* const own = registered->getArgOperand(1);
      const StringRef name = text_in(registered->getArgOperand(2));
      if (auto* const variable = dyn_cast<GlobalVariable>(own)) {
        declare_instead(variable, symbol_for(name, annotated[variable].is_private, job_));
        continue;
      }
      GlobalVariable* const kernel =
          runtime_variable(module_, symbol_for(name, true, job_) + ".kernel");
      kernel->setLinkage(GlobalValue::ExternalWeakLinkage);
      CALL_HOOK(builder, add_kernel, own, kernel);
      stripDebugInfo(*cast<Function>(own));  // A stub's lines are the kernel's, not the launch's.
    }
    Function* const constructor = module_.getFunction("__cuda_module_ctor");
    constructor->dropAllReferences();
    Builder(BasicBlock::Create(module_.getContext(), "", constructor)).CreateRetVoid();
  }

  // Before any call is merged or inlined, the user's lines say that they have been reached.
  void note_calls(Function& function) {
    for (CallBase* const made : all_of_kind<CallBase>(function)) {
      Builder builder(made);
      if (name_of_callee(*made) == "__cudaPushCallConfiguration") note_launch(*made);
      if (isa<IntrinsicInst>(made) || !made->getDebugLoc()) continue;
      Constant* const place = users_place(*made);
      if (place->isNullValue()) continue;
      GlobalVariable* const last = runtime_variable(module_, "kernelcheck_host_place");
      last->setThreadLocalMode(GlobalValue::InitialExecTLSModel);
      builder.CreateStore(place, last);
    }
  }

  // The launch is skipped if its configuration fails, so that branch leads to the launch's end.
  static void note_launch(CallBase& configuration) {
    auto* const skips = cast<BranchInst>(configuration.user_back()->user_back());
    Builder builder(&*skips->getSuccessor(0)->getFirstInsertionPt());
    CALL_HOOK(builder, launch_ends);
  }

  // The innermost that is the user's, or null.
  Constant* users_place(const Instruction& instruction) {
    const DILocation* location = instruction.getDebugLoc();
    while (location != nullptr && places_.is_foreign(location->getScope()))
      location = location->getInlinedAt();
    if (location == nullptr || location->getLine() == 0)
      return Constant::getNullValue(PointerType::get(module_.getContext(), 0));
    Constant*& place = lines_[{location->getFile(), location->getLine()}];
    return place != nullptr ? place : place = places_.at(location, instruction);
  }

  // Registered memory may be any variable whose address has been handed on.
  bool may_be_the_gpus(const Value* address) {
    const Value* const object = getUnderlyingObject(address);
    if (const auto* const global = dyn_cast<GlobalVariable>(object))
      return !global->isConstant() && !global->isThreadLocal();
    if (!isa<AllocaInst>(object)) return true;
    const auto [found, is_new] = handed_on_.try_emplace(object);
    return is_new ? found->second = PointerMayBeCaptured(object, true, true) : found->second;
  }

  void find_uses(Function& function) {
    for (LoadInst* const load : all_of_kind<LoadInst>(function)) {
      if (!load->getType()->isPtrOrPtrVectorTy() && may_be_the_gpus(load->getPointerOperand()))
        uses_[load] = HostUses::of(*load);
    }
  }

  // A use in another block may never happen, so it gets a hook there.
  void watch_load(LoadInst& load, Constant* place) {
    const DataLayout& layout = module_.getDataLayout();
    const std::uint64_t bytes = layout.getTypeStoreSize(load.getType());
    const std::uint64_t each = layout.getTypeStoreSize(load.getType()->getScalarType());
    Value* const at = load.getPointerOperand();
    const SetVector<Instruction*>& uses = uses_[&load];
    const bool used_at_once =
        any_of(uses, [&](const Instruction* use) { return use->getParent() == load.getParent(); });
    Builder builder(&load);
    if (!load.isSimple() && bytes <= 8) {
      load.setOperand(0, CALL_HOOK(builder, host_poll, place, at, bytes, load.isAtomic()));
    } else if (used_at_once) {
      CALL_HOOK(builder, host_load_and_use, place, at, bytes, each);
      return;
    } else {
      CALL_HOOK(builder, host_load, place, at, bytes);
    }
    for (Instruction* const use : uses) {
      builder.SetInsertPoint(use);
      CALL_HOOK(builder, host_use, place, at, bytes, each);
    }
  }

  void watch_accesses(Function& function) {
    for (Instruction* const access : all_of_kind(function)) {
      Builder builder(access);
      const auto bytes = [&](const Value* value) {
        return module_.getDataLayout().getTypeStoreSize(value->getType()).getKnownMinValue();
      };
      if (auto* const moves = dyn_cast<MemTransferInst>(access)) {
        if (!may_be_the_gpus(moves->getRawDest()) && !may_be_the_gpus(moves->getRawSource()))
          continue;
        CALL_HOOK(builder, host_copy, users_place(*access), moves->getRawDest(),
                  moves->getRawSource(), moves->getLength());
        continue;
      }
      if (!isa<LoadInst, StoreInst, AtomicRMWInst, AtomicCmpXchgInst, MemSetInst>(access)) continue;
      Value* const at = access->getOperand(isa<StoreInst>(access) ? 1 : 0);
      if (at->getType()->getPointerAddressSpace() != 0 || !may_be_the_gpus(at)) continue;
      Constant* const place = users_place(*access);
      if (auto* const load = dyn_cast<LoadInst>(access)) {
        watch_load(*load, place);
      } else if (isa<StoreInst>(access) && access->isAtomic()) {
        CALL_HOOK(builder, host_update, place, at, bytes(access->getOperand(0)));
      } else if (isa<StoreInst>(access)) {
        CALL_HOOK(builder, host_store, place, at, bytes(access->getOperand(0)));
      } else if (isa<MemSetInst>(access)) {
        CALL_HOOK(builder, host_store, place, at, access->getOperand(2));
      } else {
        CALL_HOOK(builder, host_update, place, at, bytes(access->getOperand(1)));
      }
    }
  }

  // Only here is it known that nothing looks at a query's answer.
  void announce_calls() {
    static const std::set<StringRef> queries{"_Z14hipStreamQueryPN7hip_cpu6StreamE",
                                             "_Z13hipEventQueryPN7hip_cpu5EventE"};
    static const std::set<StringRef> execs{"execl",  "execle", "execlp",  "execv",
                                           "execve", "execvp", "execvpe", "fexecve"};
    for (Function& function : module_) {
      for (CallBase* const made : all_of_kind<CallBase>(function)) {
        Builder builder(made);
        const StringRef name = name_of_callee(*made);
        if (queries.count(name) > 0 && made->use_empty()) CALL_HOOK(builder, host_ignores_answer);
        if (execs.count(name) > 0) CALL_HOOK(builder, host_execs);
      }
    }
  }

  // runtime/host_hooks.cpp has the stand-ins.
  void stand_in_for_library() {
    static const std::map<std::string, std::string> stand_ins{
        {"memcpy", "memmove"},     {"memmove", "memmove"},     {"memset", "memset"},
        {"memcmp", "memcmp"},      {"bcmp", "memcmp"},         {"strcpy", "strcpy"},
        {"fread", "fread"},        {"fwrite", "fwrite"},       {"malloc", "malloc"},
        {"calloc", "calloc"},      {"realloc", "realloc"},     {"free", "free"},
        {"_Znwm", "new"},          {"_Znam", "new_array"},     {"_ZdlPv", "delete"},
        {"_ZdlPvm", "delete"},     {"_ZdaPv", "delete_array"}, {"_ZdaPvm", "delete_array"},
        {"_exit", "exit_at_once"}, {"_Exit", "exit_at_once"},  {"quick_exit", "quick_exit"}};
    for (const auto& [name, stand_in] : stand_ins) {
      Function* const function = module_.getFunction(name);
      if (function == nullptr || !function->isDeclaration()) continue;
      function->replaceAllUsesWith(
          module_.getOrInsertFunction("kernelcheck_host_" + stand_in, function->getFunctionType())
              .getCallee());
    }
  }

  Module& module_;
  const Job& job_;
  Places places_;
  std::map<std::pair<const DIFile*, unsigned>, Constant*> lines_;
  DenseMap<const Value*, bool> handed_on_;
  std::map<const LoadInst*, SetVector<Instruction*>> uses_;
};

}  // namespace lower
