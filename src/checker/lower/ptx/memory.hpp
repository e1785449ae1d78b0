// PTX's loads, stores, atomics, fences and asynchronous copies.
#pragma once

#include "arithmetic.hpp"

namespace lower::ptx {

class Memory : protected Arithmetic {
 public:
  bool has_bulk_store = false;

 protected:
  using Arithmetic::Arithmetic;

  bool touch_memory() {
    if (opcode == "ld" || opcode == "ldu" || opcode == "st") return move(opcode == "st"), true;
    if (opcode == "atom" || opcode == "red") return update(opcode == "atom" ? 1 : 0), true;
    if (opcode == "fence" || opcode == "membar") return fence(), true;
    if (opcode == "mbarrier") return mbarrier(), true;
    if (opcode == "cp" && take("async")) return copy(), true;
    if (opcode == "cvta") return convert_address(), true;
    if (opcode == "createpolicy") return modifiers.clear(), out(builder.getInt64(0)), true;
    if (opcode == "prefetch" || opcode == "prefetchu") return modifiers.clear(), true;
    if (opcode != "isspacep") return false;
    const StateSpace space = required(take_space());
    Value* const found = CALL_HOOK(builder, space_of, read_pointer(operand(1)));
    return out(builder.CreateICmpEQ(found, builder.getInt32(unsigned(space)))), true;
  }

  Update take_update() {
    constexpr const char* names[] = {"exch", "cas", "add", "min", "max",
                                     "and",  "or",  "xor", "inc", "dec"};
    const auto* const found = find_if(names, [&](const char* name) { return take(name); });
    if (found == std::end(names)) throw Unmodelled{};
    return Update(unsigned(Update::exchange) + (found - names));
  }

 private:
  template <typename T>
  static T required(std::optional<T> value) {
    if (!value) throw Unmodelled{};
    return *value;
  }
  Value* none() { return ConstantPointerNull::get(builder.getPtrTy()); }

  void convert_address() {
    const bool from_generic = take("to"), is_shared = required(take_space()) == StateSpace::shared;
    take_kind();
    out(!is_shared     ? read_pointer(operand(1))
        : from_generic ? CALL_HOOK(builder, shared_address, read_pointer(operand(1)))
                       : read_shared_pointer(operand(1)));
  }

  void move(bool stores) {
    take_cache_hints();
    const StringRef vector = take_any({"v2", "v4", "v8"});
    const unsigned count = vector.empty() ? 1 : vector[1] - '0';
    const bool is_volatile = take_any({"volatile", "weak"}) == "volatile";
    const std::optional<Ordering> order = take_ordering();
    const Reach reach = take_reach(Reach::system);
    const Kind kind = take_kind();
    const std::vector<Term> items = items_of(operand(stores ? 1 : 0));
    if (items.size() != count || kind.bits < 8) throw Unmodelled{};
    Value* const at = address(stores ? 0 : 1, take_space());
    Type* const type = count == 1 ? type_of(kind) : FixedVectorType::get(type_of(kind), count);
    const Align alignment(count * kind.bits / 8);
    Value* value = Constant::getNullValue(type);
    for (unsigned i = 0; stores && i < count; ++i)
      value = count == 1 ? read(items[i], kind)
                         : builder.CreateInsertElement(value, read(items[i], kind), i);
    value = order ? move_atomically(at, value, stores, reach, *order)
            : stores
                ? static_cast<Value*>(builder.CreateAlignedStore(value, at, alignment, is_volatile))
                : builder.CreateAlignedLoad(type, at, alignment, is_volatile);
    for (unsigned i = 0; !stores && i < count; ++i)
      write(items[i], count == 1 ? value : builder.CreateExtractElement(value, i),
            kind.is_signed());
  }

  // Of 16 bytes, the first 8 are read first and written last, so they may vouch for the rest.
  Value* move_atomically(Value* at, Value* value, bool stores, Reach reach, Ordering order) {
    const unsigned bits = width_of(value->getType());
    const Number type = bits == 8    ? Number::u8
                        : bits == 16 ? Number::u16
                        : bits == 32 ? Number::u32
                                     : Number::u64;
    Value* const given = as(value, builder.getIntNTy(bits));
    Value* seen = builder.getIntN(bits, 0);
    for (unsigned i = 0, pieces = (bits + 63) / 64; i < pieces; ++i) {
      const unsigned piece = stores ? pieces - 1 - i : i;
      Value* const old =
          CALL_HOOK(builder, update, builder.CreateConstGEP1_64(builder.getInt64Ty(), at, piece),
                    builder.CreateLShr(given, 64 * piece), 0, stores ? Update::store : Update::load,
                    type, reach, order);
      seen = builder.CreateOr(seen, builder.CreateShl(as(old, seen->getType()), 64 * piece));
    }
    return as(seen, value->getType());
  }

  void update(unsigned results) {
    take_cache_hints();
    take("noftz");
    const bool is_vector = !take_any({"v2", "v4", "v8"}).empty();
    const Update how = take_update();
    const Number type = take_number();
    const Kind kind{type >= Number::f32 ? 'f' : 'b', bits_of(type)};
    const Ordering order = take_ordering().value_or(Ordering::relaxed);
    const Reach reach = take_reach(Reach::device);
    Value* const at = address(results, take_space());
    if (is_vector) CALL_HOOK(builder, require_space, at, StateSpace::global);
    for (const auto& [i, item] : enumerate(items_of(operand(results + 1)))) {
      Value* const next =
          how == Update::compare ? in(results + 2, {'b', kind.bits}) : builder.getInt64(0);
      Value* const old =
          CALL_HOOK(builder, update, builder.CreateConstGEP1_64(type_of(kind), at, i),
                    as(read(item, kind), builder.getInt64Ty()), next, how, type, reach, order);
      if (results > 0 && i < items_of(operand(0)).size()) write(items_of(operand(0))[i], old);
    }
  }

  void fence() {
    if (take("proxy")) {
      const bool covers_shared = take_space() != StateSpace::global;
      if (!take("async")) throw Unmodelled{};
      if (covers_shared) CALL_HOOK(builder, proxy_fence);
      return;
    }
    const bool is_for_other_blocks = take("mbarrier_init");
    const Ordering order = take_ordering().value_or(Ordering::both);
    const Reach reach = take_reach(Reach::system);
    if (!is_for_other_blocks) CALL_HOOK(builder, scoped_fence, reach, order);
  }

  void mbarrier() {
    const StringRef deed =
        take_any({"init", "inval", "expect_tx", "arrive", "arrive_drop", "test_wait", "try_wait"});
    const bool arrives = deed.starts_with("arrive"), tests = deed.ends_with("wait");
    // The usual order is the strongest, and the only one that is modelled.
    take(arrives ? "release" : tests ? "acquire" : "relaxed");
    take_reach(Reach::block);
    take("b64");
    Value* const barrier = address(arrives || tests ? 1 : 0, take_space());
    if (arrives) {
      const bool expects = take("expect_tx");
      take("noComplete");
      if (expects) CALL_HOOK(builder, mbarrier_expect, barrier, in(2));
      out(CALL_HOOK(builder, mbarrier_arrive, barrier,
                    expects || operands.size() < 3 ? builder.getInt32(1) : in(2),
                    deed == "arrive" ? Arrival::plain : Arrival::drops_out));
    } else if (tests) {
      take("parity");  // An arrival's token is its parity too.
      out(CALL_HOOK(builder, mbarrier_test, barrier, in(2)));
    } else if (deed == "init") {
      CALL_HOOK(builder, mbarrier_init, barrier, in(1));
    } else if (deed == "expect_tx") {
      CALL_HOOK(builder, mbarrier_expect, barrier, in(1));
    } else if (deed == "inval") {
      CALL_HOOK(builder, mbarrier_end, barrier);
    }
  }

  void copy() {
    const bool is_bulk = take("bulk");
    const Group group = !is_bulk ? Group::copies : take("read") ? Group::bulk_reads : Group::bulk;
    const bool awaits_all = !is_bulk && take("wait_all");
    if (awaits_all || take("commit_group")) {
      CALL_HOOK(builder, commit, group);
      if (awaits_all) CALL_HOOK(builder, await, group, 0);
    } else if (take("wait_group")) {
      CALL_HOOK(builder, await, group, in(0));
    } else if (take("prefetch")) {
      modifiers.clear();
    } else if (take("mbarrier") && take("arrive") && take("b64")) {
      Value* const barrier = address(0, take_space());
      CALL_HOOK(builder, mbarrier_follow_copies, barrier);
      CALL_HOOK(builder, mbarrier_arrive, barrier, 1,
                take("noinc") ? Arrival::plain : Arrival::uncounted);
    } else {
      take_cache_hints();
      const StateSpace to = required(take_space()), from = required(take_space());
      if (to == from) throw Unmodelled{};
      is_bulk ? copy_bulk(to, from) : copy_small(to, from);
    }
  }

  // A fourth operand is the number of bytes to read, or a predicate that asks for zeros only.
  void copy_small(StateSpace to, StateSpace from) {
    if (to != StateSpace::shared || from != StateSpace::global) throw Unmodelled{};
    Value* read = in(operands.size() > 3 ? 3 : 2);
    if (const auto* const widened = dyn_cast<ZExtInst>(read);
        widened != nullptr && widened->getSrcTy()->isIntegerTy(1))
      read = builder.CreateSelect(in(3, pred), builder.getInt32(0), in(2));
    CALL_HOOK(builder, copy_async, address(0, to), address(1, std::nullopt), in(2), read);
  }

  void copy_bulk(StateSpace to, StateSpace from) {
    const bool loads = to == StateSpace::shared;
    if (!take(loads ? "mbarrier::complete_tx::bytes" : "bulk_group")) throw Unmodelled{};
    has_bulk_store |= !loads;
    const bool has_map = take("tensor");
    Value* const barrier = loads ? address(has_map ? 2 : 3, StateSpace::shared) : none();
    if (!has_map)
      return void(CALL_HOOK(builder, copy_bulk, address(0, to), address(1, from), barrier, in(2)));
    take("tile");
    const StringRef rank = take_any({"1d", "2d", "3d", "4d", "5d"});
    const std::vector<Term>& map = operand(loads ? 1 : 0).items;
    if (rank.empty() || map.size() != 2) throw Unmodelled{};
    CALL_HOOK(builder, copy_box, address(loads ? 0 : 1, StateSpace::shared), read_pointer(map[0]),
              barrier, read_array(map[1], u32, rank[0] - '0'), rank[0] - '0');
  }
};

}  // namespace lower::ptx
