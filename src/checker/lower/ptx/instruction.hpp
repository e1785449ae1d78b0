// The instruction at hand. Its meaning must take each of its modifiers, or it is refused.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "registers.hpp"

namespace lower::ptx {

class OneInstruction : protected Registers {
 protected:
  using Registers::Registers;

  void begin(const Statement& statement) {
    operands = statement.operands;
    modifiers.clear();
    append_range(modifiers, split(StringRef(statement.name).ltrim('.'), '.'));
    opcode = modifiers.front();
    modifiers.erase(modifiers.begin());
  }

  // The first of the choices that it has, or an empty text.
  StringRef take_any(std::initializer_list<StringRef> choices) {
    const auto found =
        find_if(modifiers, [&](StringRef one) { return is_contained(choices, one); });
    if (found == modifiers.end()) return "";
    const StringRef taken = *found;
    modifiers.erase(found);
    return taken;
  }
  bool take(StringRef modifier) { return !take_any({modifier}).empty(); }

  Kind take_kind() {
    for (const StringRef modifier : modifiers) {
      if (const std::optional<Kind> kind = Kind::named(modifier)) return take(modifier), *kind;
    }
    throw Unmodelled{};
  }

  Number take_number() {
    constexpr const char* names[] = {"u8",  "s8",   "u16",   "u32",    "s32",  "u64", "s64",
                                     "f16", "bf16", "f16x2", "bf16x2", "tf32", "f32", "f64"};
    for (const StringRef modifier : modifiers) {
      const bool is_bits = modifier.size() > 1 && modifier[0] == 'b' && isDigit(modifier[1]);
      const std::string name = is_bits ? "u" + modifier.drop_front().str() : modifier.str();
      const auto* const found = llvm::find(names, name);
      if (found != std::end(names)) return take(modifier), Number(found - names);
    }
    throw Unmodelled{};
  }

  // With no clusters, each block is one.
  Reach take_reach(Reach usual) {
    const StringRef name = take_any({"cta", "cluster", "gpu", "gl", "sys"});
    return name.empty()     ? usual
           : name[0] == 'c' ? Reach::block
           : name[0] == 'g' ? Reach::device
                            : Reach::system;
  }
  std::optional<Ordering> take_ordering() {
    if (take("relaxed")) return Ordering::relaxed;
    if (take("acquire")) return Ordering::acquire;
    if (take("release")) return Ordering::release;
    return take("acq_rel") || take("sc") ? std::optional(Ordering::both) : std::nullopt;
  }

  std::optional<StateSpace> take_space() {
    const StringRef name =
        take_any({"global", "shared", "shared::cta", "shared::cluster", "local", "const"});
    if (name.empty()) return std::nullopt;
    return name == "global"  ? StateSpace::global
           : name == "local" ? StateSpace::local
           : name == "const" ? StateSpace::constant
                             : StateSpace::shared;
  }

  void take_cache_hints() {
    if (take("L2::cache_hint") && !operands.empty()) operands.pop_back();
    llvm::erase_if(modifiers, [](StringRef one) {
      return one.starts_with("L1::") || one.starts_with("L2::") ||
             is_contained({"ca", "cg", "cs", "lu", "cv", "wb", "wt", "nc"}, one);
    });
  }

  const Term& operand(std::size_t i) {
    if (i >= operands.size()) throw Unmodelled{};
    return operands[i];
  }
  Value* in(std::size_t i, Kind kind = u32) { return read(operand(i), kind); }
  void out(Value* value, bool is_signed = false) { write(operand(0), value, is_signed); }

  Value* address(std::size_t i, std::optional<StateSpace> space) {
    if (operand(i).kind != Term::Kind::address) throw Unmodelled{};
    if (space == StateSpace::shared) return read_shared_pointer(operand(i).items[0]);
    Value* const pointer = read_pointer(operand(i).items[0]);
    if (space) CALL_HOOK(builder, require_space, pointer, *space);
    return pointer;
  }

  StringRef opcode;
  std::vector<StringRef> modifiers;
  std::vector<Term> operands;
};

}  // namespace lower::ptx
