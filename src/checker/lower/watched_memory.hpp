// The hooks for a function's loads, stores, copies and indices.
#pragma once

#include "library.hpp"
#include "marked_function.hpp"

namespace lower {

inline CallInst* marker_in(const User& address) {
  auto* const call = dyn_cast<CallInst>(address.getOperand(address.getNumOperands() - 1));
  return call != nullptr && name_of_callee(*call) == index_marker ? call : nullptr;
}

class WatchedMemory : public MarkedFunction {
 protected:
  using MarkedFunction::MarkedFunction;

  Marks load(LoadInst& access) {
    Value* const at = access.getPointerOperand();
    Value* const object = marks_of(at).tag;
    // Only an entry's loads are hidden. The first of each pair reads the address of an argument.
    if (is_hidden(access) && !isa<LoadInst>(at))
      return set(access.getType(), builder.getInt32(tags::trusted));
    if (is_hidden(access) || object == builder.getInt32(tags::trusted))
      return set(access.getType(), looked_up(&access));
    if (access.isAtomic())
      return atomic(access, at, access.getType(), checker::AtomicStep::load, access.getOrdering());
    if (size_of(access.getType()) <= 8)
      return load_word(access, access.getType(), at, object, access.getAlign());
    AllocaInst* const room = room_for(access.getType());
    Value* const own = marks_of(room).tag;
    copy(access, room, Align(1), at, access.getAlign(),
         builder.getInt64(size_of(access.getType())));
    Value* tag = builder.getInt32(tags::none);
    Value* const unset = from_words(access.getType(), [&](unsigned byte) {
      const Marks word =
          load_word(access, word_type(access.getType(), byte),
                    builder.CreateConstGEP1_64(builder.getInt8Ty(), room, byte), own, Align(1));
      tag = greater(tag, only_origin(word.tag));
      return word.unset;
    });
    return {unset, tag};
  }

  void store(StoreInst& access) {
    Value* const at = access.getPointerOperand();
    Value* const value = access.getValueOperand();
    Type* const type = value->getType();
    if (is_hidden(access)) return;
    if (access.isAtomic() || type->isAggregateType())
      require_set(value, access, checker::Effect::result);
    if (access.isAtomic())
      return void(atomic(access, at, type, checker::AtomicStep::store, access.getOrdering()));
    if (type->isAggregateType())
      return fill(access, at, access.getAlign(), builder.getInt64(size_of(type)));
    const Marks marks = marks_of(value);
    if (size_of(type) <= 8) {
      Constant* const place = place_of(access, type, access.getAlign());
      return void(CALL_HOOK(builder, store, place, at, marks_of(at).tag, as_integer(marks.unset),
                            marks.tag, as_integer(value)));
    }
    AllocaInst* const room = room_for(type);
    for (unsigned byte = 0; byte < size_of(type); byte += 8) {
      Value* const unset = builder.CreateTrunc(
          builder.CreateLShr(as_integer(marks.unset), 8 * byte), word_type(type, byte));
      CALL_HOOK(builder, store, place_of(access, unset->getType(), Align(1)),
                builder.CreateConstGEP1_64(builder.getInt8Ty(), room, byte), marks_of(room).tag,
                unset, partly(unset, marks.tag).tag, 0);
    }
    copy(access, at, access.getAlign(), room, Align(1), builder.getInt64(size_of(type)));
  }

  void copy(Instruction& access, Value* to, MaybeAlign to_alignment, Value* from,
            MaybeAlign from_alignment, Value* bytes) {
    require_set(bytes, access, checker::Effect::address);
    Constant* const reads = place_of(access, nullptr, from_alignment);
    CALL_HOOK(builder, copy, place_of(access, nullptr, to_alignment), to, marks_of(to).tag, reads,
              from, marks_of(from).tag, bytes);
  }

  void fill(Instruction& access, Value* to, MaybeAlign alignment, Value* bytes) {
    require_set(bytes, access, checker::Effect::address);
    CALL_HOOK(builder, fill, place_of(access, nullptr, alignment), to, marks_of(to).tag, bytes);
  }

  Marks atomic(Instruction& access, Value* at, Type* type, checker::AtomicStep step,
               AtomicOrdering order) {
    for (Value* const operand : drop_begin(access.operands())) {
      if (operand != at) require_set(operand, access, checker::Effect::atomic);
    }
    CALL_HOOK(builder, atomic, place_of(access, type, Align(1)), at, marks_of(at).tag, step,
              step != checker::AtomicStep::store && isAcquireOrStronger(order),
              step != checker::AtomicStep::load && isReleaseOrStronger(order));
    return access.getType()->isVoidTy() ? Marks{} : set(access.getType());
  }

  // An index that leaves its array is no fault until the pointer is used. So the pointer is held to
  // that array from here on, as one into a member array always is.
  Marks address(GetElementPtrInst& element) {
    Value* tag = builder.getInt32(tags::none);
    for (Value* const operand : element.operands()) tag = greater(tag, marks_of(operand).tag);
    if (const CallInst* const marker = marker_in(element)) {
      Value* const index = marker->getArgOperand(0);
      Value* const extent = marker->getArgOperand(1);
      const bool in_member = !is_zero(marker->getArgOperand(2)) && travels(element);
      tag = rarely(in_member ? builder.getTrue() : builder.CreateICmpUGE(index, extent), tag, [&] {
        return CALL_HOOK(builder, part, places.of(element), tag, &element, index, extent,
                         bytes_of(module, element.getResultElementType()),
                         marker->getArgOperand(3));
      });
    }
    return wholly(element.getType(), tag);
  }

  // The tag of a pointer that comes from elsewhere. It is known only after that instruction.
  Value* looked_up(Instruction* pointer) {
    if (!pointer->getType()->isPointerTy()) return builder.getInt32(tags::none);
    builder.SetInsertPoint(pointer->getNextNode());
    return CALL_HOOK(builder, object_at, pointer);
  }

 private:
  [[nodiscard]] unsigned size_of(Type* type) const {
    return unsigned(module.getDataLayout().getTypeStoreSize(type));
  }
  Type* word_type(Type* type, unsigned byte) {
    return builder.getIntNTy(8 * std::min(size_of(type) - byte, 8U));
  }

  Constant* place_of(const Instruction& access, Type* type, MaybeAlign alignment) {
    using checker::ValueType;
    checker::Place place{};
    place.bytes = type != nullptr ? size_of(type) : 0;
    place.alignment = static_cast<std::uint32_t>(alignment.valueOrOne().value());
    place.is_volatile = access.isVolatile() ? 1 : 0;
    place.type = type == nullptr || type->isVectorTy() ? ValueType::untyped
                 : type->isPointerTy()                 ? ValueType::pointer
                 : type->isFloatingPointTy()           ? ValueType::real
                                                       : ValueType::integer;
    return places.of(access, place);
  }

  Marks load_word(const Instruction& access, Type* type, Value* at, Value* object,
                  Align alignment) {
    Value* const marks = CALL_HOOK(builder, load, place_of(access, type, alignment), at, object);
    return {
        from_words(type, [&](unsigned /*byte*/) { return builder.CreateExtractValue(marks, 0); }),
        builder.CreateTrunc(builder.CreateExtractValue(marks, 1), builder.getInt32Ty())};
  }

  // A wide value is one access. Its marks pass through a local variable, a word at a time.
  AllocaInst* room_for(Type* type) {
    AllocaInst*& room = rooms_[type];
    if (room != nullptr) return room;
    room = new_local(function, type);
    const IRBuilderBase::InsertPointGuard guard(builder);
    builder.SetInsertPoint(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    declare_local(*room);
    return room;
  }

  // Whether a pointer goes further than to a load or a store of what it points to.
  static bool travels(const Value& pointer) {
    return any_of(pointer.users(), [&](const User* user) {
      const auto* const inner = dyn_cast<GetElementPtrInst>(user);
      if (inner == nullptr) return getLoadStorePointerOperand(user) != &pointer;
      return !is_zero(inner->getOperand(1)) || travels(*inner);
    });
  }

  DenseMap<Type*, AllocaInst*> rooms_;
};

}  // namespace lower
