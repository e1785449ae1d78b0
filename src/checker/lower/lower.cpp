// The steps, in their order.
#include "lower.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/Local.h>

#include "aggregates.hpp"
#include "arithmetic.hpp"
#include "host.hpp"
#include "kernels.hpp"
#include "machine.hpp"
#include "ptx/assembly.hpp"
#include "watch.hpp"

namespace lower {
namespace {

// Leaves plain code for this machine, with a GPU's results.
void make_native(Module& module, const Job& job, const Places& places) {
  pass_structs_in_memory(module);
  for (Function& function : make_early_inc_range(module)) {
    call_this_machine(function);
    if (function.isDeclaration()) continue;
    removeUnreachableBlocks(function);
    move_into_registers(function, job.debug && job.side == Side::watched);
    compute_as_a_gpu(function, job.fuses && !places.is_foreign(function.getSubprogram()), job.amd);
  }
}

void watch_all(Module& module, const Job& job, Places& places, const Variables& variables) {
  const Functions instructions = find_instructions(module, places);
  Builder builder(module.getContext());
  for (Function& function : module) {
    if (function.isDeclaration() || function.getName() == index_marker ||
        function.getName().starts_with("kernelcheck."))
      continue;
    if (instructions.count(&function) > 0 ||
        function.hasFnAttribute(Attribute::DisableSanitizerInstrumentation)) {
      for (CallInst* const call : all_of_kind<CallInst>(function)) {
        if (is_undefined_check(*call)) drop_check(call);
      }
    } else {
      Watch(function, builder, places, variables, instructions, job.amd).run();
    }
  }
}

void lower_device(Module& module, const Job& job, const Machine& machine) {
  machine.adopt(module);
  Places places(module, job);
  const auto annotated = take_annotations(module);
  const std::vector<Kernel> kernels = give_entries(module, job);
  for (const Kernel& kernel : kernels) {
    if (job.side == Side::watched) blame_launch_if_foreign(kernel, places);
  }
  const bool has_bulk_store = ptx::expand_assembly(module, job);
  make_native(module, job, places);
  machine.run(module, "globaldce");
  for (const char* const name : {"llvm.used", "llvm.compiler.used"}) {
    if (GlobalVariable* const list = module.getNamedGlobal(name)) list->eraseFromParent();
  }
  std::vector<Function*> pointed_to;
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    if (function.hasAddressTaken()) pointed_to.push_back(&function);
  }
  const Twins twins = name_functions(module, pointed_to, job);
  Variables variables = place_variables(module, annotated, job);
  if (job.side == Side::watched) {
    announce_variables(module, variables);
    if (has_bulk_store) {
      Builder builder(new_constructor(module, 101));
      CALL_HOOK(builder, follow_proxies);
    }
    for (const Kernel& kernel : kernels) describe(kernel, variables, job);
    watch_all(module, job, places, variables);
    for (const auto& [function, twin] : twins) hand_over_if_unwatched(*function, twin);
  } else {
    for_each(module, leave_unwatched);
  }
  join_extern_arrays(module, variables, job.side);
}

void lower_host(Module& module, const Job& job, const Machine& machine) {
  Host(module, job).prepare();
  machine.run(module, job.debug ? "always-inline,globaldce" : "default<O1>");
  Host(module, job).watch();
}

// The optimiser would also warn of each `#pragma unroll` that it leaves alone.
void keep_if_error(LLVMDiagnosticInfoRef diagnostic, void* errors) {
  if (LLVMGetDiagInfoSeverity(diagnostic) != LLVMDSError) return;
  const std::unique_ptr<char, void (*)(char*)> text(LLVMGetDiagInfoDescription(diagnostic),
                                                    LLVMDisposeMessage);
  *static_cast<std::string*>(errors) += text.get();
}

}  // namespace

void lower(const Job& job) {
  LLVMContext context;
  std::string errors;
  LLVMContextSetDiagnosticHandler(wrap(&context), keep_if_error, &errors);
  SMDiagnostic error;
  const std::unique_ptr<Module> module = parseIRFile(job.ir, error, context);
  if (!module) throw std::runtime_error("cannot read Clang's output: " + error.getMessage().str());
  const bool debug = job.debug && job.side != Side::unwatched;
  const Machine machine(job.target, debug ? LLVMCodeGenLevelNone : LLVMCodeGenLevelLess);
  job.side == Side::host ? lower_host(*module, job, machine) : lower_device(*module, job, machine);
  if (!debug) StripDebugInfo(*module);
  require_valid(*module);
  if (job.side == Side::unwatched) machine.run(*module, "default<O2>");
  if (job.side == Side::watched)
    machine.run(*module,
                debug ? "globaldce" : "function(early-cse,sccp,adce,simplifycfg),globaldce");
  machine.write(*module, job.object);
  if (!errors.empty()) throw std::runtime_error(errors);
}

}  // namespace lower
