// Holds a kernel's access to the object that its pointer came from, and tells the analyses.
#pragma once

#include <cstddef>

#include <hip/detail/atomics.hpp>

#include "run.hpp"

namespace checker {

inline Site site_of(const Place* place) {
  return run().running.site = run().context.sites.enter(run().running.thread->site(), place);
}

inline void tick() {
  if (RARELY(++run().running.moment >= run().alarm)) on_alarm();
}

// For a pointer that comes from the host, or from an integer. One that lies beside an object may
// have come from another.
inline Tag object_at(Address address) {
  const Running& running = run().running;
  if (running.stack.holds(address)) return running.thread->locals.tag_at(address);
  const Region* const region = run().context.regions.around(address);
  if (region == nullptr || address - region->span.start > region->span.bytes) return tags::none;
  return region->shared() ? kernelcheck_block_stamp + region->tag : region->tag;
}

// What a pointer leads to. It is neither a region nor a local if the pointer is trusted.
struct Target {
  Region* region;
  Local* local;
  unsigned view;
};

inline Access access_to(Target target, Site site, const Place& place, Span span, Form form) {
  return {form,        site,    span.start,   span.bytes, target.region,
          target.view, nullptr, target.local, place.type, place.alignment};
}

// For all that is unusual. It returns only if the access may happen.
[[gnu::noinline]] inline Target resolve_slowly(Site site, const Place& place, Span span,
                                               Action action, Tag tag) {
  Access access = access_to({}, site, place, span, {action});
  Context& context = run().context;
  Bounds& bounds = the<Bounds>();
  const bool explained = tag >= tags::origin && the<Unset>().use(tag, access.site, Effect::address);
  const Part* const part = tags::class_of(tag) == tags::part ? context.objects.part(tag) : nullptr;
  if (part != nullptr) tag = part->whole;
  if (tag == tags::trusted) return {};
  if (run().running.thread->in_doubt) context.doubt(site);
  const bool is_looked_up =
      tag < tags::trusted || tag >= tags::origin || tags::class_of(tag) == tags::part;
  if (is_looked_up) tag = object_at(access.address);
  const Object* const object = context.objects.find(tag, kernelcheck_block_stamp);
  access.region = object != nullptr ? object->region : nullptr;
  access.local =
      tags::class_of(tag) == tags::local ? run().running.thread->locals.find(tag) : nullptr;
  if (object != nullptr) {
    access.view = object->view;
  } else if (tags::class_of(tag) == tags::shared) {
    access.region = context.objects.shared(tag).region;
    bounds.ended_shared(access);
  } else if (tag == tags::none) {
    access.region = context.regions.around(access.address);
  } else if (access.local == nullptr ? run().running.stack.holds(access.address)
                                     : !access.local->alive) {
    bounds.ended_local(access, context.objects.local(tag));
  }
  if (access.local != nullptr ? !access.local->span.holds(access.address, access.bytes)
                              : !is_usable(access)) {
    if (explained) context.abandon(hipErrorLaunchFailure);
    tell_all([&](auto& analysis) { analysis.stray(access); });
    bounds.stray_access(access);
    return {};
  }
  if (part != nullptr && !part->span.holds(access.address, access.bytes))
    bounds.beyond_part(access, *part);
  if (span.start % place.alignment != 0) bounds.misaligned_access(access);
  const bool may_be_realigned = is_looked_up || (part != nullptr && part->from_integer);
  if (object != nullptr && access.alignment > object->alignment && !may_be_realigned)
    bounds.aligned_by_chance(access, object->alignment);
  return {access.region, access.local, access.view};
}

[[gnu::always_inline]] inline Access resolve(Site site, const Place& place, const void* pointer,
                                             std::size_t bytes, Form form, Tag tag) {
  tick();
  const Span span{address_of(pointer), bytes};
  Target target{};
  bool fits = false;
  if (const Object* const object = run().context.objects.find(tag, kernelcheck_block_stamp)) {
    target = {object->region, nullptr, object->view};
    fits = object->region->usable.holds(span.start, bytes) && place.alignment <= object->alignment;
  } else if (tags::class_of(tag) == tags::local) {
    target.local = run().running.thread->locals.find(tag);
    fits = target.local != nullptr && target.local->alive &&
           target.local->span.holds(span.start, bytes);
  }
  if (RARELY(!fits || (span.start & (place.alignment - 1)) != 0))
    target = resolve_slowly(site, place, span, form.action, tag);
  return access_to(target, site, place, span, form);
}

// What it stores goes unrecorded, so nothing there can be called unwritten again.
[[gnu::noinline]] inline bool is_skimmed(Access access) {
  const bool shared = access.region->shared();
  if (run().skim == Skim::global_memory && (shared || access.manner != Manner::plain)) return false;
  the<Effects>().access(access);
  the<Waiting>().access(access);
  access.region->written |= !shared && access.action != Action::load;
  return true;
}

[[gnu::always_inline]] inline void tell_of(const Access& access) {
  if (access.region == nullptr) return;
  Thread& thread = *run().running.thread;
  if (access.manner != Manner::plain) {
    thread.signalled |= access.reads();
    run().running.any_signalled = true;
    if (access.is_volatile_load()) hip_cpu::polled(pointer_to(access.address));
    if (run().running.hands_off) run().orders.before_signal(Access(access));
  }
  if (RARELY(thread.in_doubt)) run().context.doubt(access.site);
  if (RARELY(run().skim != Skim::nothing && is_skimmed(access))) return;
  thread.last_access = access.site;
  tell_all([&](auto& analysis) __attribute__((always_inline)) { analysis.access(access); });
}

[[gnu::noinline]] inline Access watch(Site site, const Place& place, const void* pointer,
                                      std::size_t bytes, Form form, Tag tag) {
  const Access access = resolve(site, place, pointer, bytes, form, tag);
  tell_of(access);
  return access;
}

// A GPU moves a small struct in one instruction, if it is aligned to its size.
inline Access watch_range(Site site, const Place& place, const void* pointer, std::size_t bytes,
                          Action action, Tag tag) {
  const bool is_range = bytes > 16 || bytes > place.alignment || (bytes & (bytes - 1)) != 0;
  const Manner manner = place.is_volatile != 0 && !is_range ? Manner::is_volatile : Manner::plain;
  return watch(site, place, pointer, bytes, {action, manner, is_range}, tag);
}

// Of the call that the platform's headers have just made.
inline void require_value(Marks argument, Effect effect) {
  if (argument.unset != 0)
    the<Unset>().use(Tag(argument.tag), run().running.thread->site(), effect);
}

inline void watch_atomic(Site site, const void* at, std::size_t bytes, hip_cpu::Atomic how,
                         Tag tag) {
  using hip_cpu::Scope;
  const Manner manner = how.scope == Scope::thread  ? Manner::plain
                        : how.scope == Scope::block ? Manner::block_atomic
                                                    : Manner::device_atomic;
  const Action action = how.kind == hip_cpu::AtomicKind::load ? Action::load : Action::update;
  const Place place{"", 0, 0, 0, std::uint32_t(bytes), std::uint32_t(bytes), 0, ValueType::integer};
  Form form{action, manner, false, how.kind, how.acquires, how.releases};
  form.reaches_host = how.scope == Scope::system;
  the<Unset>().atomic(watch(site, place, at, bytes, form, tag));
}

}  // namespace checker
