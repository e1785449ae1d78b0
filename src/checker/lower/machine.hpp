// This machine as LLVM's target: its passes, and its object files. LLVM's C interface is quick to
// compile, and the same in every release.
#pragma once

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <llvm-c/TargetMachine.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <mutex>
#include <string>

#include "ir.hpp"

namespace lower {

class Machine {
 public:
  Machine(const std::string& triple, LLVMCodeGenOptLevel level) : triple_(triple) {
    static std::once_flag once;
    std::call_once(once, [] {
      LLVMInitializeAllTargetInfos();
      LLVMInitializeAllTargets();
      LLVMInitializeAllTargetMCs();
      LLVMInitializeAllAsmParsers();
      LLVMInitializeAllAsmPrinters();
    });
    LLVMTargetRef target = nullptr;
    char* error = nullptr;
    if (LLVMGetTargetFromTriple(triple.c_str(), &target, &error) != 0)
      throw std::runtime_error(taken(error));
    // Without this instruction, each fused multiply and add is a call.
    const bool fuses = StringRef(triple).starts_with("x86") &&
                       StringRef(taken(LLVMGetHostCPUFeatures()) + ",").contains("+fma,");
    machine_.reset(LLVMCreateTargetMachine(target, triple.c_str(), "", fuses ? "+fma" : "", level,
                                           LLVMRelocPIC, LLVMCodeModelDefault));
    // The older list of constructors would run those of inline variables last.
    reinterpret_cast<TargetMachine*>(machine_.get())->Options.UseInitArray = true;
  }

  void adopt(Module& module) const {
    const Owner<LLVMOpaqueTargetData> layout(LLVMCreateTargetDataLayout(machine_.get()),
                                             LLVMDisposeTargetData);
    LLVMSetTarget(wrap(&module), triple_.c_str());
    LLVMSetModuleDataLayout(wrap(&module), layout.get());
  }

  void run(Module& module, const char* passes) const {
    const Owner<LLVMOpaquePassBuilderOptions> options(LLVMCreatePassBuilderOptions(),
                                                      LLVMDisposePassBuilderOptions);
    LLVMPassBuilderOptionsSetLoopUnrolling(options.get(), 0);
    cantFail(unwrap(LLVMRunPasses(wrap(&module), passes, machine_.get(), options.get())));
  }

  void write(Module& module, const std::string& path) const {
    char* error = nullptr;
    if (LLVMTargetMachineEmitToFile(machine_.get(), wrap(&module), path.c_str(), LLVMObjectFile,
                                    &error) != 0) {
      throw std::runtime_error("cannot write '" + path + "': " + taken(error));
    }
  }

 private:
  template <typename T>
  using Owner = std::unique_ptr<T, void (*)(T*)>;

  static std::string taken(char* message) { return Owner<char>(message, LLVMDisposeMessage).get(); }

  std::string triple_;
  Owner<LLVMOpaqueTargetMachine> machine_{nullptr, LLVMDisposeTargetMachine};
};

// A fault in a step must not become a verdict on the program.
inline void require_valid(const Module& module) {
  std::string faults;
  raw_string_ostream stream(faults);
  bool in_debug_information = false;
  if (verifyModule(module, &stream, &in_debug_information))
    throw std::runtime_error("the checker has made bad code:\n" + faults);
}

}  // namespace lower
