// PTX's instructions that several threads make together: shuffles, votes, barriers and matrices.
#pragma once

#include "memory.hpp"

namespace lower::ptx {

class Warps : public Memory {
 protected:
  using Memory::Memory;

  bool meet() {
    if (opcode == "bar" || opcode == "barrier") return barrier(), true;
    if (opcode == "activemask") return take("b32"), out(CALL_HOOK(builder, active_lanes)), true;
    if (!take("sync")) return false;
    if (opcode == "shfl") return shuffle(), true;
    if (opcode == "vote") return vote(), true;
    if (opcode == "elect") return elect(), true;
    if (opcode == "match" && take("any"))
      return out(CALL_HOOK(builder, match, in(2), in(1, take_kind()))), true;
    if (opcode == "redux")
      return out(CALL_HOOK(builder, reduce, in(2), in(1), take_update(), take_number())), true;
    if (!take("aligned")) return false;
    if (opcode == "mma") return multiply(), true;
    return (opcode == "ldmatrix" || opcode == "stmatrix") &&
           (move_matrices(opcode == "ldmatrix"), true);
  }

 private:
  // The third operand holds the last lane that may be read, and a mask that cuts the warp in parts.
  void shuffle() {
    const StringRef mode = take_any({"up", "down", "bfly", "idx"});
    if (mode.empty() || !take("b32")) throw Unmodelled{};
    Value *const lane = own_lane(), *const given = builder.CreateAnd(in(2), 31);
    Value* const parts = builder.CreateAnd(builder.CreateLShr(in(3), 8), 31);
    const auto in_own_part = [&](Value* place) {
      return builder.CreateOr(builder.CreateAnd(lane, parts),
                              builder.CreateAnd(place, builder.CreateXor(parts, 31)));
    };
    Value* const source = mode == "up"     ? builder.CreateSub(lane, given)
                          : mode == "down" ? builder.CreateAdd(lane, given)
                          : mode == "bfly" ? builder.CreateXor(lane, given)
                                           : in_own_part(given);
    Value* const valid = builder.CreateICmp(mode == "up" ? CmpInst::ICMP_SGE : CmpInst::ICMP_SLE,
                                            source, in_own_part(in(3)));
    const std::vector<Term> results = items_of(operand(0));
    write(results[0],
          CALL_HOOK(builder, shuffle, in(4), in(1), builder.CreateSelect(valid, source, lane)));
    if (results.size() > 1) write(results[1], valid);
  }

  void vote() {
    const StringRef mode = take_any({"ballot", "any", "all", "uni"});
    take_kind();
    Value* const ayes = CALL_HOOK(builder, ballot, in(2), in(1, pred));
    if (mode == "ballot") return out(ayes);
    if (mode == "any") return out(builder.CreateIsNotNull(ayes));
    Value* const all = builder.CreateICmpEQ(ayes, CALL_HOOK(builder, ballot, in(2), 1));
    out(mode == "all" ? all : builder.CreateOr(all, builder.CreateIsNull(ayes)));
  }

  void elect() {
    Value* const leader = builder.CreateBinaryIntrinsic(
        Intrinsic::cttz, CALL_HOOK(builder, ballot, in(1), 1), builder.getFalse());
    const std::vector<Term> results = items_of(operand(0));
    write(results.front(), leader);
    write(results.back(), builder.CreateICmpEQ(leader, own_lane()));
  }

  void barrier() {
    take("cta");
    take("aligned");
    const StringRef deed = take_any({"sync", "arrive", "red"});
    if (take("warp")) {
      CALL_HOOK(builder, synchronise_lanes, in(0));
    } else if (deed == "red" && operands.size() == 3) {
      const StringRef mode = take_any({"popc", "and", "or"});
      take_kind();
      Value* const count =
          CALL_HOOK(builder, barrier, mode == "and" ? builder.CreateNot(in(2, pred)) : in(2, pred));
      out(mode == "popc" ? count
          : mode == "or" ? builder.CreateIsNotNull(count)
                         : builder.CreateIsNull(count));
    } else if (deed == "sync" && operands.size() == 1) {
      CALL_HOOK(builder, barrier, 0);
    } else if (deed != "red") {
      CALL_HOOK(builder, named_barrier, in(0), in(1), deed == "sync");
    }
  }

  void move_matrices(bool loads) {
    const StringRef count_given = take_any({"x1", "x2", "x4"});
    if (count_given.empty() || !take("m8n8") || !take("b16")) throw Unmodelled{};
    const unsigned count = count_given[1] - '0';
    // A lane that supplies no row may give any address, so only the runtime looks at it.
    const std::optional<StateSpace> space = take_space();
    const Term& row = operand(loads ? 1 : 0);
    if (row.kind != Term::Kind::address) throw Unmodelled{};
    Value* const supplies = builder.CreateICmpULT(own_lane(), builder.getInt32(8 * count));
    BasicBlock *const before = builder.GetInsertBlock(), *const supply = new_block(),
                      *const after = new_block();
    builder.CreateCondBr(supplies, supply, after);
    builder.SetInsertPoint(supply);
    Value* const given = address(loads ? 1 : 0, space);
    builder.CreateBr(after);
    builder.SetInsertPoint(after);
    PHINode* const at = builder.CreatePHI(builder.getPtrTy(), 2);
    at->addIncoming(ConstantPointerNull::get(builder.getPtrTy()), before);
    at->addIncoming(given, supply);
    if (!loads)
      return void(CALL_HOOK(builder, store_matrices, read_array(operand(1), u32, count), at, count,
                            take("trans")));
    AllocaInst* const registers = new_array(u32, count);
    CALL_HOOK(builder, load_matrices, registers, at, count, take("trans"));
    write_array(operand(0), registers);
  }

  void multiply() {
    const StringRef shape =
        take_any({"m8n8k4", "m8n8k16", "m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32"});
    if (shape.empty() || take_any({"row", "col"}) != "row" || !take("col")) throw Unmodelled{};
    const unsigned m = std::stoi(shape.substr(1).str()), n = 8,
                   k = std::stoi(shape.split('k').second.str());
    const Number d = take_number(), a = take_number(), b = take_number(), c = take_number();
    const auto kind = [](Number type) { return type == Number::f64 ? u64 : u32; };
    const auto count = [&](unsigned elements, Number type) {
      return elements * bits_of(type) / 32 / kind(type).bits;
    };
    if (bits_of(a) != bits_of(b) || count(k * n, b) == 0 || count(k * n, b) * kind(b).bits > 64)
      throw Unmodelled{};
    AllocaInst* const results = new_array(kind(d), count(m * n, d));
    CALL_HOOK(builder, multiply, results, read_array(operand(1), kind(a), count(m * k, a)),
              read_array(operand(2), kind(b), count(k * n, b)),
              read_array(operand(3), kind(c), count(m * n, c)), m, n, k, d, a, b, c,
              take("satfinite") ? Layout::nvidia_saturating : Layout::nvidia);
    write_array(operand(0), results);
  }
};

}  // namespace lower::ptx
