// PTX's instructions on registers alone. Each function returns whether it knows the opcode.
#pragma once

#include "instruction.hpp"

namespace lower::ptx {

class Arithmetic : protected OneInstruction {
 protected:
  using OneInstruction::OneInstruction;

  bool compute() {
    if (opcode == "cvt") return convert(), true;
    if (none_of(modifiers, Kind::named)) return false;
    const Kind kind = take_kind();
    if (opcode == "setp") return compare(kind), true;
    Value* result = opcode == "mov"    ? in(1, kind)
                    : opcode == "selp" ? builder.CreateSelect(in(3, pred), in(1, kind), in(2, kind))
                    : kind.is_real()   ? real(kind)
                                       : integer(kind);
    if (result == nullptr && !kind.is_real()) result = of_bits(kind);
    return result != nullptr && (out(result, kind.is_signed()), true);
  }

 private:
  Value* number(Value* like, std::uint64_t value) {
    return ConstantInt::get(like->getType(), value);
  }
  Value* at_most(Value* value, std::uint64_t most) {
    return builder.CreateBinaryIntrinsic(Intrinsic::umin, value, number(value, most));
  }
  // PTX shifts by any count, so this has room for all of them.
  Value* wide(Value* value, bool is_signed = false) {
    return builder.CreateIntCast(value, builder.getInt128Ty(), is_signed);
  }
  Value* low_bits(Value* count) {
    return builder.CreateNot(
        builder.CreateShl(ConstantInt::getAllOnesValue(builder.getInt128Ty()), wide(count)));
  }

  Value* integer(Kind kind) {
    const bool is_signed = kind.is_signed();
    const auto a = [&] { return in(1, kind); };
    const auto b = [&] { return in(2, kind); };
    if (opcode == "add") return builder.CreateAdd(a(), b());
    if (opcode == "sub") return builder.CreateSub(a(), b());
    if (opcode == "neg") return builder.CreateNeg(a());
    if (opcode == "abs")
      return builder.CreateBinaryIntrinsic(Intrinsic::abs, a(), builder.getFalse());
    if (opcode == "div")
      return is_signed ? builder.CreateSDiv(a(), b()) : builder.CreateUDiv(a(), b());
    if (opcode == "rem")
      return is_signed ? builder.CreateSRem(a(), b()) : builder.CreateURem(a(), b());
    if (opcode == "min")
      return builder.CreateBinaryIntrinsic(is_signed ? Intrinsic::smin : Intrinsic::umin, a(), b());
    if (opcode == "max")
      return builder.CreateBinaryIntrinsic(is_signed ? Intrinsic::smax : Intrinsic::umax, a(), b());
    if (opcode != "mul" && opcode != "mad") return nullptr;
    const StringRef part = take_any({"lo", "hi", "wide"});
    const Kind result{kind.letter, part == "wide" ? 2 * kind.bits : kind.bits};
    Value* const whole = builder.CreateMul(wide(a(), is_signed), wide(b(), is_signed));
    Value* const product =
        as(builder.CreateLShr(whole, part == "hi" ? kind.bits : 0), type_of(result));
    return opcode == "mad" ? builder.CreateAdd(product, in(3, result)) : product;
  }

  Value* of_bits(Kind kind) {
    const auto a = [&] { return in(1, kind); };
    const auto fitted = [&](Value* value) { return as(value, type_of(kind)); };
    const auto count = [&](unsigned i) { return wide(at_most(in(i), kind.bits)); };
    const auto leading_zeros = [&](Value* value) {
      return builder.CreateBinaryIntrinsic(Intrinsic::ctlz, value, builder.getFalse());
    };
    if (opcode == "and") return builder.CreateAnd(a(), in(2, kind));
    if (opcode == "or") return builder.CreateOr(a(), in(2, kind));
    if (opcode == "xor") return builder.CreateXor(a(), in(2, kind));
    if (opcode == "not") return builder.CreateNot(a());
    if (opcode == "popc") return builder.CreateUnaryIntrinsic(Intrinsic::ctpop, a());
    if (opcode == "brev") return builder.CreateUnaryIntrinsic(Intrinsic::bitreverse, a());
    if (opcode == "clz") return leading_zeros(a());
    if (kind.bits > 64) return nullptr;
    if (opcode == "shl") return fitted(builder.CreateShl(wide(a()), count(2)));
    if (opcode == "shr") return fitted(builder.CreateAShr(wide(a(), kind.is_signed()), count(2)));
    if (opcode == "bfe" || opcode == "bfi") return field(kind);
    if (opcode == "bfind" && !kind.is_signed())
      return builder.CreateSub(number(a(), kind.bits - 1), leading_zeros(a()));
    if (kind.bits != 32) return nullptr;
    if (opcode == "prmt") return permuted();
    if (opcode == "lop3") return looked_up();
    if (opcode != "shf" && opcode != "bmsk") return nullptr;
    const bool clamps = take_any({"clamp", "wrap"}) == "clamp";
    const auto limited = [&](unsigned i) {
      return clamps ? count(i) : wide(builder.CreateAnd(in(i), 31));
    };
    if (opcode == "bmsk") return fitted(builder.CreateShl(low_bits(limited(2)), limited(1)));
    Value* const both = builder.CreateOr(builder.CreateShl(wide(in(2)), 32), wide(a()));
    return fitted(take_any({"l", "r"}) == "l"
                      ? builder.CreateLShr(builder.CreateShl(both, limited(3)), 32)
                      : builder.CreateLShr(both, limited(3)));
  }

  Value* field(Kind kind) {
    const unsigned first = opcode == "bfe" ? 2 : 3;
    const auto limited = [&](unsigned i) {
      return wide(at_most(builder.CreateAnd(in(i), 255), kind.bits));
    };
    Value *const start = limited(first), *const length = limited(first + 1),
                 *const mask = low_bits(length);
    Value* const source = wide(in(1, kind), kind.is_signed());
    if (opcode == "bfi") {
      Value* const kept =
          builder.CreateAnd(wide(in(2, kind)), builder.CreateNot(builder.CreateShl(mask, start)));
      return as(builder.CreateOr(kept, builder.CreateShl(builder.CreateAnd(source, mask), start)),
                type_of(kind));
    }
    Value* const bits = builder.CreateAnd(builder.CreateAShr(source, start), mask);
    if (!kind.is_signed()) return as(bits, type_of(kind));
    Value* const top = builder.CreateXor(mask, builder.CreateLShr(mask, 1));
    return as(builder.CreateSub(builder.CreateXor(bits, top), top), type_of(kind));
  }

  // Each selector names a byte. Its top bit asks for that byte's sign.
  Value* permuted() {
    Value* const bytes = builder.CreateOr(builder.CreateShl(as(in(2), builder.getInt64Ty()), 32),
                                          as(in(1), builder.getInt64Ty()));
    Value* result = builder.getInt32(0);
    for (unsigned i = 0; i < 4; ++i) {
      Value* const selector = as(builder.CreateLShr(in(3), 4 * i), builder.getInt64Ty());
      Value* const byte =
          as(builder.CreateLShr(bytes, builder.CreateShl(builder.CreateAnd(selector, 7), 3)),
             builder.getInt8Ty());
      Value* const chosen = builder.CreateSelect(
          builder.CreateIsNull(builder.CreateAnd(selector, 8)), byte, builder.CreateAShr(byte, 7));
      result = builder.CreateOr(result, builder.CreateShl(as(chosen, result->getType()), 8 * i));
    }
    return result;
  }

  Value* looked_up() {
    Value* result = builder.getInt32(0);
    for (unsigned row = 0; row < 8; ++row) {
      Value* term = builder.CreateNeg(builder.CreateAnd(builder.CreateLShr(in(4), row), 1));
      for (unsigned i = 0; i < 3; ++i)
        term = builder.CreateAnd(
            term, (row >> (2 - i) & 1) != 0 ? in(1 + i) : builder.CreateNot(in(1 + i)));
      result = builder.CreateOr(result, term);
    }
    return result;
  }

  Value* flushed(Value* value) {
    Value* const size = builder.CreateUnaryIntrinsic(Intrinsic::fabs, value);
    Value* const is_tiny = builder.CreateFCmpOLT(size, ConstantFP::get(value->getType(), 0x1p-126));
    Value* const zero = builder.CreateBinaryIntrinsic(Intrinsic::copysign,
                                                      ConstantFP::get(value->getType(), 0), value);
    return builder.CreateSelect(is_tiny, zero, value);
  }

  // The approximate ones are exact here.
  Value* real(Kind kind) {
    take_any({"rn", "approx", "full"});
    const bool flushes = take("ftz") && kind.bits == 32;
    const auto x = [&](unsigned i) { return flushes ? flushed(in(i, kind)) : in(i, kind); };
    const auto call = [&](StringRef name, const std::vector<Value*>& arguments) {
      const std::vector<Type*> types(arguments.size(), type_of(kind));
      const std::string symbol = name.str() + (kind.bits == 32 ? "f" : "");
      return builder.CreateCall(function.getParent()->getOrInsertFunction(
                                    symbol, FunctionType::get(types[0], types, false)),
                                arguments);
    };
    Value* const one = ConstantFP::get(type_of(kind), 1);
    const std::map<StringRef, StringRef> of_one{{"abs", "fabs"}, {"sqrt", "sqrt"}, {"ex2", "exp2"},
                                                {"lg2", "log2"}, {"sin", "sin"},   {"cos", "cos"},
                                                {"tanh", "tanh"}};
    Value* const result = opcode == "add"     ? builder.CreateFAdd(x(1), x(2))
                          : opcode == "sub"   ? builder.CreateFSub(x(1), x(2))
                          : opcode == "mul"   ? builder.CreateFMul(x(1), x(2))
                          : opcode == "div"   ? builder.CreateFDiv(x(1), x(2))
                          : opcode == "neg"   ? builder.CreateFNeg(x(1))
                          : opcode == "rcp"   ? builder.CreateFDiv(one, x(1))
                          : opcode == "rsqrt" ? builder.CreateFDiv(one, call("sqrt", {x(1)}))
                          : opcode == "min" || opcode == "max"
                              ? call("f" + opcode.str(), {x(1), x(2)})
                          : opcode == "fma" || opcode == "mad" ? call("fma", {x(1), x(2), x(3)})
                          : of_one.count(opcode) > 0           ? call(of_one.at(opcode), {x(1)})
                                                               : nullptr;
    return flushes && result != nullptr ? flushed(result) : result;
  }

  void compare(Kind kind) {
    using P = CmpInst;
    const std::map<StringRef, P::Predicate> of_integers{
        {"eq", P::ICMP_EQ},  {"ne", P::ICMP_NE},  {"lt", P::ICMP_ULT}, {"le", P::ICMP_ULE},
        {"gt", P::ICMP_UGT}, {"ge", P::ICMP_UGE}, {"lo", P::ICMP_ULT}, {"ls", P::ICMP_ULE},
        {"hi", P::ICMP_UGT}, {"hs", P::ICMP_UGE}};
    const std::map<StringRef, P::Predicate> of_reals{
        {"eq", P::FCMP_OEQ},  {"ne", P::FCMP_ONE},  {"lt", P::FCMP_OLT},  {"le", P::FCMP_OLE},
        {"gt", P::FCMP_OGT},  {"ge", P::FCMP_OGE},  {"equ", P::FCMP_UEQ}, {"neu", P::FCMP_UNE},
        {"ltu", P::FCMP_ULT}, {"leu", P::FCMP_ULE}, {"gtu", P::FCMP_UGT}, {"geu", P::FCMP_UGE},
        {"num", P::FCMP_ORD}, {"nan", P::FCMP_UNO}};
    const auto& tests = kind.is_real() ? of_reals : of_integers;
    const auto test = find_if(tests, [&](const auto& one) { return take(one.first); });
    if (test == tests.end()) throw Unmodelled{};
    const bool has_sign = kind.is_signed() && !P::isEquality(test->second);
    Value* answer =
        builder.CreateCmp(has_sign ? ICmpInst::getSignedPredicate(test->second) : test->second,
                          in(1, kind), in(2, kind));
    const StringRef join = take_any({"and", "or", "xor"});
    Value* const other = join.empty() ? builder.getFalse() : in(3, pred);
    const auto how = join == "and"   ? Instruction::And
                     : join == "xor" ? Instruction::Xor
                                     : Instruction::Or;
    for (const Term& result : items_of(operand(0))) {
      write(result, builder.CreateBinOp(how, answer, other));
      answer = builder.CreateNot(answer);
    }
  }

  void convert() {
    if (modifiers.size() < 2) throw Unmodelled{};
    const StringRef to = modifiers.end()[-2], from = modifiers.back();
    modifiers.resize(modifiers.size() - 2);
    const std::optional<Kind> result = Kind::named(to), source = Kind::named(from);
    if (result && source)
      return out(converted(in(1, *source), *source, *result), result->is_signed());
    if (to == "f32" && from == "f16")
      return out(builder.CreateFPExt(as(in(1, u16), builder.getHalfTy()), builder.getFloatTy()));
    if (to == "f32" && from == "bf16")
      return out(builder.CreateShl(as(in(1, u16), builder.getInt32Ty()), 16));
    if (from != "f32") throw Unmodelled{};
    if (to == "tf32" && take("rna")) {
      Value* const rounded =
          builder.CreateAnd(builder.CreateAdd(in(1), builder.getInt32(0x1000)), ~0x1FFFU);
      return out(builder.CreateSelect(is_nan(1), builder.getInt32(0x7FFFE000), rounded));
    }
    if (!take("rn") || !is_contained({"f16", "bf16", "f16x2", "bf16x2"}, to)) throw Unmodelled{};
    Value* const first = narrowed(1, to[0] == 'b');
    out(to.ends_with("x2")
            ? builder.CreateOr(builder.CreateShl(first, 16), narrowed(2, to[0] == 'b'))
            : first);
  }

  Value* is_nan(unsigned i) { return builder.CreateFCmpUNO(in(i, f32), in(i, f32)); }

  Value* narrowed(unsigned i, bool to_bfloat) {
    Value* const half_a_step = builder.CreateAdd(
        builder.CreateAnd(builder.CreateLShr(in(i), 16), 1), builder.getInt32(0x7FFF));
    Value* const bits = to_bfloat ? builder.CreateLShr(builder.CreateAdd(in(i), half_a_step), 16)
                                  : as(builder.CreateFPTrunc(in(i, f32), builder.getHalfTy()),
                                       builder.getInt32Ty());
    return builder.CreateSelect(is_nan(i), builder.getInt32(0x7FFF), bits);
  }

  Value* converted(Value* value, Kind from, Kind to) {
    Type* const type = type_of(to);
    if (!from.is_real() && !to.is_real()) return as(value, type, from.is_signed());
    if (to.is_real()) take("rn");
    if (!from.is_real())
      return from.is_signed() ? builder.CreateSIToFP(value, type)
                              : builder.CreateUIToFP(value, type);
    if (const StringRef rounding = take_any({"rni", "rzi", "rmi", "rpi"}); !rounding.empty()) {
      value = builder.CreateUnaryIntrinsic(rounding == "rni"   ? Intrinsic::rint
                                           : rounding == "rzi" ? Intrinsic::trunc
                                           : rounding == "rmi" ? Intrinsic::floor
                                                               : Intrinsic::ceil,
                                           value);
    }
    if (to.is_real()) return builder.CreateFPCast(value, type);
    take("sat");
    return builder.CreateIntrinsic(to.is_signed() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                   {type, value->getType()}, {value});
  }
};

}  // namespace lower::ptx
