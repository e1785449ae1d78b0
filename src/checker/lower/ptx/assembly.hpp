// Puts ordinary IR in the place of each asm statement. An instruction that is not modelled becomes
// a refusal, which only a thread that reaches it meets.
#pragma once

#include <llvm/IR/InlineAsm.h>

#include <map>
#include <string>
#include <vector>

#include "warps.hpp"

namespace lower::ptx {

class Assembly : public Warps {
 public:
  Assembly(Function& its_function, bool amd) : Warps(its_function), amd_(amd) {}

  void expand(CallInst* call) {
    BasicBlock* const before = call->getParent();
    rest = before->splitBasicBlock(call);
    builder.SetInsertPoint(new_block());
    before->getTerminator()->setSuccessor(0, builder.GetInsertBlock());
    builder.SetCurrentDebugLocation(call->getDebugLoc());
    const auto& assembly = *cast<InlineAsm>(call->getCalledOperand());
    const std::vector<AllocaInst*> results = bind_operands(*call, assembly);
    amd_ ? run_amds(assembly.getAsmString()) : run(assembly.getAsmString());
    builder.CreateBr(rest);

    builder.SetInsertPoint(call);
    const auto result = [&](unsigned i) {
      return builder.CreateLoad(results[i]->getAllocatedType(), results[i]);
    };
    if (results.size() == 1) return replace(call, result(0));
    for (User* const user : make_early_inc_range(call->users()))
      replace(cast<Instruction>(user), result(cast<ExtractValueInst>(user)->getIndices()[0]));
    call->eraseFromParent();
  }

 private:
  std::vector<AllocaInst*> bind_operands(CallInst& call, const InlineAsm& assembly) {
    asm_operands.clear();
    std::vector<AllocaInst*> results, all;
    unsigned argument = 0;
    const InlineAsm::ConstraintInfoVector constraints = assembly.ParseConstraints();
    for (const InlineAsm::ConstraintInfo& constraint : constraints) {
      if (constraint.hasArg()) {
        Value* const value = call.getArgOperand(argument++);
        all.push_back(new_local(function, value->getType()));
        builder.CreateStore(value, all.back());
      } else if (constraint.Type == InlineAsm::isOutput) {
        Type* const type = call.getType();
        all.push_back(results.emplace_back(new_local(
            function,
            type->isStructTy() ? type->getStructElementType(unsigned(results.size())) : type)));
      }
    }
    for (const auto& [i, variable] : enumerate(all)) {
      asm_operands["$" + std::to_string(i)] = variable;
      if (!constraints[i].hasMatchingInput()) continue;
      AllocaInst* const input = all[constraints[i].MatchingInput];
      builder.CreateStore(
          as(builder.CreateLoad(input->getAllocatedType(), input), variable->getAllocatedType()),
          variable);
    }
    return results;
  }

  void refuse(const std::string& feature) {
    CALL_HOOK(builder, cannot_model, text(*function.getParent(), feature));
  }

  // These wait, or steer the scheduler.
  void run_amds(StringRef lines) {
    SmallVector<StringRef> all;
    SplitString(lines, all, "\n");
    for (const StringRef line : all) {
      const StringRef name = getToken(line.split(';').first).first;
      if (name == "s_barrier") {
        CALL_HOOK(builder, barrier, 0);
      } else if (!is_contained({"", "s_waitcnt", "s_nop", "s_sleep", "s_setprio"}, name)) {
        refuse("the instruction " + name.str());
      }
    }
  }

  void run(StringRef source) {
    std::vector<Statement> statements;
    try {
      statements = Parser(source).statements();
    } catch (const Unmodelled&) {
      return refuse("the assembly '" +
                    source.trim().take_until([](char c) { return c == '\n'; }).str() + "'");
    }
    labels_.clear();
    for (const Statement& statement : statements) {
      if (statement.kind != Statement::Kind::label) continue;
      if (!labels_.emplace(statement.name, nullptr).second)
        return refuse("two labels " + statement.name + " in one asm statement");
    }
    for (const Statement& statement : statements) {
      if (statement.kind == Statement::Kind::open) scopes.emplace_back();
      if (statement.kind == Statement::Kind::close && scopes.size() > 1) scopes.pop_back();
      if (statement.kind == Statement::Kind::label) go_on_in(label(statement.name));
      if (statement.kind == Statement::Kind::instruction) run(statement);
    }
  }

  BasicBlock* label(const std::string& name) {
    if (labels_.count(name) == 0) throw Unmodelled{};
    return labels_[name] = labels_[name] != nullptr ? labels_[name] : new_block();
  }

  void go_on_in(BasicBlock* block) {
    builder.CreateBr(block);
    block->moveBefore(rest);
    builder.SetInsertPoint(block);
  }

  void run(const Statement& statement) {
    BasicBlock *const start = new_block(), *const end = new_block();
    try {
      if (statement.guard.empty()) builder.CreateBr(start);
      if (!statement.guard.empty())
        builder.CreateCondBr(read(statement.guard[0], pred), start, end);
      builder.SetInsertPoint(start);
      begin(statement);
      if (!(steer() || touch_memory() || meet() || compute()) || !modifiers.empty())
        throw Unmodelled{};
    } catch (const Unmodelled&) {
      // What was begun is left with no way into it, and is removed later.
      BasicBlock* const refusal = new_block();
      if (pred_empty(start)) builder.CreateBr(refusal);
      start->replaceAllUsesWith(refusal);
      for (BasicBlock* block = start; block != refusal; block = block->getNextNode()) {
        if (block != end && block->getTerminator() == nullptr) Builder(block).CreateUnreachable();
      }
      builder.SetInsertPoint(refusal);
      refuse("the instruction " + statement.name);
    }
    go_on_in(end);
  }

  bool steer() {
    if (opcode == "reg") return declare_registers(), true;
    if (opcode == "nanosleep") return take("u32"), CALL_HOOK(builder, sleep), true;
    if (opcode == "trap")
      return builder.CreateIntrinsic(builder.getVoidTy(), Intrinsic::trap, {}), true;
    // Launches never overlap here, and registers never run out.
    if (opcode == "griddepcontrol" || opcode == "setmaxnreg") return modifiers.clear(), true;
    if (opcode != "bra") return false;
    take("uni");
    builder.CreateBr(label(operand(0).word));
    return builder.SetInsertPoint(new_block()), true;
  }

  void declare_registers() {
    Type* const type = take("f16")     ? builder.getInt16Ty()
                       : take("f16x2") ? builder.getInt32Ty()
                                       : type_of(take_kind());
    for (const Term& name : operands) {
      unsigned count = 0;
      if (name.items.empty()) add_register(name.word, type);
      if (!name.items.empty() &&
          (StringRef(name.items[0].word).getAsInteger(0, count) || count > 4096))
        throw Unmodelled{};
      for (unsigned i = 0; i < count; ++i) add_register(name.word + std::to_string(i), type);
    }
  }

  bool amd_;
  std::map<std::string, BasicBlock*> labels_;
};

// Returns whether any of it is a bulk copy out of shared memory.
inline bool expand_assembly(Module& module, const Job& job) {
  bool has_bulk_store = false;
  for (Function& function : module) {
    Assembly assembly(function, job.amd && !job.cuda);
    for (CallInst* const call : all_of_kind<CallInst>(function)) {
      if (call->isInlineAsm()) assembly.expand(call);
    }
    has_bulk_store |= assembly.has_bulk_store;
  }
  return has_bulk_store;
}

}  // namespace lower::ptx
