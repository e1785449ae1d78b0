// One function's PTX registers, and the values of operands. A register is a local variable, so one
// that nothing has written is unset.
#pragma once

#include <llvm/ADT/StringSwitch.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "../ir.hpp"
#include "syntax.hpp"

namespace lower::ptx {

using namespace kernelcheck;

struct Kind {
  char letter;  // Of b32, u32, s32, f32 or pred.
  unsigned bits;

  [[nodiscard]] bool is_signed() const { return letter == 's'; }
  [[nodiscard]] bool is_real() const { return letter == 'f'; }

  static std::optional<Kind> named(StringRef name) {
    if (name == "pred") return Kind{'p', 1};
    unsigned bits = 0;
    if (name.empty() || !StringRef("busf").contains(name[0]) ||
        name.drop_front().getAsInteger(10, bits) || !isPowerOf2_32(bits) ||
        bits < (name[0] == 'f' ? 32 : 8) || bits > (name[0] == 'b' ? 128 : 64)) {
      return std::nullopt;
    }
    return Kind{name[0], bits};
  }
};

inline constexpr Kind pred{'p', 1}, u16{'u', 16}, u32{'u', 32}, u64{'u', 64}, f32{'f', 32};

class Registers {
 protected:
  explicit Registers(Function& its_function)
      : function(its_function), builder(its_function.getContext()) {}

  Type* type_of(Kind kind) {
    return !kind.is_real()   ? builder.getIntNTy(kind.bits)
           : kind.bits == 32 ? builder.getFloatTy()
                             : builder.getDoubleTy();
  }

  static unsigned width_of(Type* type) {
    return static_cast<unsigned>(type->getPrimitiveSizeInBits());
  }

  AllocaInst* add_register(const std::string& name, Type* type) {
    return scopes.back()[name] = new_local(function, type);
  }

  // The same bits, cut or widened to fit.
  Value* as(Value* value, Type* type, bool is_signed = false) {
    if (value->getType() == type) return value;
    const auto integer_for = [&](Type* own) {
      return builder.getIntNTy(own->isPointerTy() ? 64 : width_of(own));
    };
    value = builder.CreateBitOrPointerCast(value, integer_for(value->getType()));
    return builder.CreateBitOrPointerCast(
        builder.CreateIntCast(value, integer_for(type), is_signed), type);
  }

  Value* read(const Term& term, Kind kind) {
    Type* const type = type_of(kind);
    if (term.kind == Term::Kind::sum && !kind.is_real())
      return builder.CreateAdd(read(term.items[0], kind), read(term.items[1], kind));
    if (term.kind == Term::Kind::vector) return as(packed(term.items, kind.bits), type);
    if (term.kind != Term::Kind::word) throw Unmodelled{};
    Value* const value =
        isDigit(term.word[0]) ? literal(term.word, type) : as(named(term.word), type);
    return term.sign == '+'   ? value
           : term.sign == '!' ? builder.CreateNot(value)
           : kind.is_real()   ? builder.CreateFNeg(value)
                              : builder.CreateNeg(value);
  }

  void write(const Term& term, Value* value, bool is_signed = false) {
    if (term.kind == Term::Kind::vector) return unpack(term.items, value);
    if (term.word == "_") return;
    AllocaInst* const variable = find(term.word);
    if (variable == nullptr) throw Unmodelled{};
    builder.CreateStore(as(value, variable->getAllocatedType(), is_signed), variable);
  }

  // A pointer stays one, and so keeps the object that it came from.
  Value* read_pointer(const Term& term) {
    if (term.kind == Term::Kind::sum)
      return builder.CreateGEP(builder.getInt8Ty(), read_pointer(term.items[0]),
                               read(term.items[1], u64));
    return as(find(term.word) != nullptr ? named(term.word) : read(term, u64), builder.getPtrTy());
  }

  // The 32 bits of such an address wrap round.
  Value* read_shared_pointer(const Term& term) {
    const Term* base = &term;
    while (base->kind == Term::Kind::sum) base = base->items.data();
    const AllocaInst* const variable = find(base->word);
    const bool is_narrow = variable != nullptr && variable->getAllocatedType()->isIntegerTy(32);
    return CALL_HOOK(builder, shared_pointer, read(term, is_narrow ? u32 : u64));
  }

  static std::vector<Term> items_of(const Term& term) {
    return term.kind == Term::Kind::vector || term.kind == Term::Kind::pair ? term.items
                                                                            : std::vector{term};
  }

  // The runtime takes a list of registers as an array.
  AllocaInst* new_array(Kind kind, std::size_t count) {
    return new_local(function, ArrayType::get(type_of(kind), count));
  }
  Value* read_array(const Term& list, Kind kind, std::size_t count) {
    if (items_of(list).size() != count) throw Unmodelled{};
    AllocaInst* const array = new_array(kind, count);
    for (const auto& [i, item] : enumerate(items_of(list))) {
      const bool is_real_number = isDigit(item.word[0]) && StringRef(item.word).contains('.');
      Value* const value = read(item, is_real_number ? Kind{'f', kind.bits} : kind);
      builder.CreateStore(as(value, type_of(kind)),
                          builder.CreateConstGEP1_64(type_of(kind), array, i));
    }
    return array;
  }
  void write_array(const Term& list, AllocaInst* array) {
    Type* const type = array->getAllocatedType()->getArrayElementType();
    if (items_of(list).size() != array->getAllocatedType()->getArrayNumElements())
      throw Unmodelled{};
    for (const auto& [i, item] : enumerate(items_of(list)))
      write(item, builder.CreateLoad(type, builder.CreateConstGEP1_64(type, array, i)));
  }

  Value* own_lane() { return as(CALL_HOOK(builder, special, Special::lane), builder.getInt32Ty()); }

  BasicBlock* new_block() { return BasicBlock::Create(function.getContext(), "", &function, rest); }

  Function& function;
  Builder builder;
  BasicBlock* rest = nullptr;  // What follows the asm statement.
  std::map<std::string, AllocaInst*> asm_operands;
  std::vector<std::map<std::string, AllocaInst*>> scopes{1};  // They outlast one asm statement.

 private:
  AllocaInst* find(const std::string& name) {
    for (const auto& scope : reverse(scopes)) {
      if (scope.count(name) > 0) return scope.at(name);
    }
    return asm_operands.count(name) > 0 ? asm_operands.at(name) : nullptr;
  }

  Value* named(const std::string& name) {
    AllocaInst* const variable = find(name);
    return variable != nullptr ? builder.CreateLoad(variable->getAllocatedType(), variable)
                               : special(name);
  }

  Value* literal(StringRef text, Type* type) {
    std::uint64_t bits = 0;
    const bool is_double = text.starts_with_insensitive("0d");
    if ((is_double || text.starts_with_insensitive("0f")) &&
        !text.drop_front(2).getAsInteger(16, bits)) {
      Value* const real = as(builder.getInt64(bits), type_of({'f', is_double ? 64U : 32U}));
      return type->isIntegerTy() ? as(real, type) : builder.CreateFPCast(real, type);
    }
    if (double real = 0; type->isFloatingPointTy() && !text.getAsDouble(real))
      return ConstantFP::get(type, real);
    if (text.rtrim('U').getAsInteger(0, bits)) throw Unmodelled{};
    return as(builder.getInt64(bits), type);
  }

  Value* special(StringRef name) {
    if (name == "WARP_SZ") return builder.getInt32(32);
    if (name.consume_front("%lanemask_")) {
      Value* const own = builder.CreateShl(builder.getInt32(1), own_lane());
      Value* const below = builder.CreateSub(own, builder.getInt32(1));
      if (name == "eq") return own;
      if (name == "lt" || name == "ge") return name == "lt" ? below : builder.CreateNot(below);
      if (name != "le" && name != "gt") throw Unmodelled{};
      return builder.CreateXor(builder.CreateOr(below, own), name == "le" ? 0 : ~0U);
    }
    const auto [stem, side] = name.split('.');
    const auto which = StringSwitch<std::optional<Special>>(stem)
                           .Case("%laneid", Special::lane)
                           .Case("%warpid", Special::warp)
                           .Case("%clock", Special::nanoseconds)
                           .Case("%clock64", Special::nanoseconds)
                           .Case("%globaltimer", Special::nanoseconds)
                           .Case("%dynamic_smem_size", Special::dynamic_bytes)
                           .Case("%tid", Special::thread)
                           .Case("%ntid", Special::block_sides)
                           .Case("%ctaid", Special::block)
                           .Case("%nctaid", Special::grid_sides)
                           .Default(std::nullopt);
    if (!which || (which < Special::thread ? !side.empty() : !is_contained({"x", "y", "z"}, side)))
      throw Unmodelled{};
    return CALL_HOOK(builder, special, unsigned(*which) + (side.empty() ? 0 : side[0] - 'x'));
  }

  Value* packed(const std::vector<Term>& parts, unsigned bits) {
    const unsigned width = bits / parts.size();
    if (width < 8) throw Unmodelled{};
    Value* whole = builder.getIntN(bits, 0);
    for (const auto& [i, part] : enumerate(parts)) {
      Value* const widened = as(read(part, {'b', width}), whole->getType());
      whole = builder.CreateOr(whole, builder.CreateShl(widened, i * width));
    }
    return whole;
  }

  void unpack(const std::vector<Term>& parts, Value* whole) {
    const unsigned bits = width_of(whole->getType()), width = bits / parts.size();
    if (width < 8) throw Unmodelled{};
    whole = as(whole, builder.getIntNTy(bits));
    for (const auto& [i, part] : enumerate(parts))
      write(part, as(builder.CreateLShr(whole, i * width), builder.getIntNTy(width)));
  }
};

}  // namespace lower::ptx
