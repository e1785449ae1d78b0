// The hooks for a kernel's accesses, pointers and faults.
#pragma once

#include <algorithm>
#include <string>

#include <hip/core/threads.hpp>

#include "accesses.hpp"

namespace checker {

// Watched code is always in a kernel, so this need not remember the mode.
struct Busy {
  Busy() { mode = Mode::checker; }
  Busy(const Busy&) = delete;
  Busy& operator=(const Busy&) = delete;
  ~Busy() { mode = Mode::kernel; }
};

inline bool is_usual(const Place& place) {
  return place.bytes == 4 && place.is_volatile == 0;
}
template <bool is_usual>
Manner manner_of(const Place& place) {
  return !is_usual && place.is_volatile != 0 ? Manner::is_volatile : Manner::plain;
}

// Most accesses are plain and of four bytes. A copy of the analyses for those drops many tests.
template <bool is_usual>
[[gnu::noinline]] Marks load(const Place* place, const void* at, Tag object) {
  const Busy busy;
  const Access access = resolve(site_of(place), *place, at, is_usual ? 4 : place->bytes,
                                {Action::load, manner_of<is_usual>(*place)}, object);
  tell_of(access);
  if (RARELY(object == tags::stale)) return {bits_of(access.bytes), tags::stale};
  Marks marks = the<Unset>().load(access);
  if (!is_usual && place->type == ValueType::pointer && marks.tag == tags::none)
    marks.tag = object_at(value_at(access.span()));
  return marks;
}

template <bool is_usual>
[[gnu::noinline]] void store(const Place* place, void* at, Tag object, std::uint64_t unset, Tag tag,
                             std::uint64_t bits) {
  const Busy busy;
  const Access access = resolve(site_of(place), *place, at, is_usual ? 4 : place->bytes,
                                {Action::store, manner_of<is_usual>(*place)}, object);
  tell_of(access);
  // Global memory is spared a tag that the address would give anyway.
  const bool needless = !is_usual && tag != tags::none && tag < tags::shared &&
                        access.local == nullptr && tag == object_at(bits);
  the<Unset>().store(access, {unset, needless ? tags::none : tag}, bits);
}

[[noreturn, gnu::cold]] inline void crash_here(const std::string& what,
                                               hipError_t error = hipErrorLaunchFailure) {
  if (mode != Mode::kernel) hip_cpu::Block::running->abandon(error);
  mode = Mode::checker;
  Context& context = run().context;
  context.stop(
      {context.sites.line(run().running.site), Kind::crash, {run().running.who() + " " + what}, ""},
      error);
}

extern "C" {

Marks kernelcheck_arguments[most_argument_words], kernelcheck_result[most_result_words];
Tag kernelcheck_block_stamp;

Marks kernelcheck_load(const Place* place, const void* at, Tag object) {
  return is_usual(*place) ? load<true>(place, at, object) : load<false>(place, at, object);
}

void kernelcheck_store(const Place* place, void* at, Tag object, std::uint64_t unset, Tag tag,
                       std::uint64_t bits) {
  (is_usual(*place) ? store<true> : store<false>)(place, at, object, unset, tag, bits);
}

void kernelcheck_copy(const Place* writes, void* to, Tag to_object, const Place* reads,
                      const void* from, Tag from_object, std::size_t bytes) {
  if (bytes == 0) return;
  const Busy busy;
  const Access source = watch_range(site_of(reads), *reads, from, bytes, Action::load, from_object);
  the<Unset>().copy(watch_range(site_of(writes), *writes, to, bytes, Action::store, to_object),
                    source);
}

void kernelcheck_fill(const Place* place, void* to, Tag object, std::size_t bytes) {
  if (bytes == 0) return;
  const Busy busy;
  the<Unset>().fill(watch_range(site_of(place), *place, to, bytes, Action::store, object));
}

void kernelcheck_atomic(const Place* place, const void* at, Tag object, AtomicStep step,
                        std::uint32_t acquires, std::uint32_t releases) {
  using hip_cpu::AtomicKind, hip_cpu::Scope;
  hip_cpu::polled(at);
  const Busy busy;
  const auto kind = static_cast<AtomicKind>(step);
  const Scope scope = run().running.stack.holds(address_of(at)) ? Scope::thread : Scope::system;
  watch_atomic(site_of(place), at, place->bytes, {kind, scope, acquires != 0, releases != 0},
               object);
  if (kind == AtomicKind::update || kind == AtomicKind::store) {
    tell_all([](auto& analysis) { analysis.atomic_changed_memory(); });
  }
}

void kernelcheck_fence(std::uint32_t acquires, std::uint32_t releases) {
  hip_cpu::observer::fence(hip_cpu::Scope::system, acquires != 0, releases != 0);
}

Tag kernelcheck_object_at(const void* address) {
  return object_at(address_of(address));
}

Tag kernelcheck_from_integer(const void* address) {
  constexpr std::size_t widest_access = 16;
  Objects& objects = run().context.objects;
  const Tag tag = object_at(address_of(address));
  const Object* const object = objects.find(tag, kernelcheck_block_stamp);
  if (object == nullptr || object->alignment >= widest_access) return tag;
  return objects.add(Part{tags::none, tag, object->region->span, "", Sites::root, 0, true});
}

Tag kernelcheck_part(const Place* place, Tag whole, const void* element, long long index,
                     std::size_t extent, std::size_t element_bytes, const char* type) {
  if (whole >= tags::origin || whole == tags::trusted) return whole;
  const Busy busy;
  Objects& objects = run().context.objects;
  const Span array{address_of(element) - Address(index) * element_bytes, extent * element_bytes};
  const Site indexed = std::size_t(index) < extent ? Sites::root : site_of(place);
  Part part{tags::none, whole, array, type, indexed, index};
  if (const Part* const outer =
          tags::class_of(whole) == tags::part ? objects.part(whole) : nullptr) {
    if (!outer->span.holds(array.start, array.bytes)) return whole;
    part.whole = outer->whole;
    part.from_integer = outer->from_integer;
  }
  return objects.add(part);
}

Tag kernelcheck_local(const LocalVariable* variable, void* start, std::size_t bytes) {
  Running& running = run().running;
  if (running.thread->locals.all().size() == Locals::places ||
      !running.stack.holds(address_of(start), bytes)) {
    crash_here(stack_overflow);
  }
  const Busy busy;
  return run().context.objects.add(running.thread->locals, *variable, {address_of(start), bytes});
}
void kernelcheck_local_begins(Tag local) {
  Locals& locals = run().running.thread->locals;
  locals.begin(*locals.find(local));
}
void kernelcheck_local_ends(Tag local) {
  run().running.thread->locals.find(local)->alive = false;
}

void kernelcheck_use(const Place* place, Tag origin, Effect effect) {
  const Busy busy;
  the<Unset>().use(origin, site_of(place), effect);
}

[[gnu::cold]] void kernelcheck_undefined(const Place* place, Undefined what, const char* type,
                                         const char* result, long long a, long long b) {
  const Busy busy;
  if (what == Undefined::divide && b == 0) report_crash(site_of(place), "divides by zero");
  the<Arithmetic>().undefined(site_of(place), what, type, result, a, b);
}

[[gnu::cold]] void kernelcheck_ballot_cut(const Place* place, std::uint32_t bits) {
  const Busy busy;
  the<Arithmetic>().ballot_cut(site_of(place), bits);
}

void kernelcheck_crash(const char* what) {
  crash_here(what);
}
void kernelcheck_assert_fail(const char* claim) {
  crash_here(std::string("fails assert(") + claim + ")", hipErrorAssert);
}
void kernelcheck_cannot_model(const char* feature) {
  hip_cpu::cannot_model(feature);
}

void* kernelcheck_malloc(std::size_t bytes) {
  void* const start = allocate_in_kernel(bytes);
  if (mode == Mode::kernel) kernelcheck_result[0] = {0, object_at(address_of(start))};
  return start;
}
void kernelcheck_free(void* start) {
  release_in_kernel(start);
}

std::uint32_t kernelcheck_is_watched() {
  return mode == Mode::kernel ? 1 : 0;
}
void kernelcheck_polled(const void* at) {
  hip_cpu::polled(at);
}

}  // extern "C"

}  // namespace checker
