// The hooks of host code, which is optimised. Nearly every access leaves after one look-up.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "run.hpp"

namespace checker {
namespace {

constexpr Form reads_range{Action::load, Manner::plain, true};
constexpr Form writes_range{Action::store, Manner::plain, true};

[[gnu::noinline]] void touch(Access access, const void* from) {
  if (mode == Mode::kernel) {
    const InMode busy;
    report_crash(run().running.thread->site(), "calls a host function through a pointer");
  }
  if (mode != Mode::host || access.bytes == 0) return;
  const FromHost from_host;
  const Access source = locate(Sites::root, address_of(from), access.bytes, reads_range);
  access.site = run().context.host_site();
  access.source = is_usable(source) ? &source : nullptr;
  tell_all([&](auto& analysis) { analysis.host_access(access); });
  if (!is_usable(access) && run().heap.holds(access.address)) Heap::lend_pages(access.span());
}

[[gnu::always_inline]] inline void watch_host(const volatile void* at, std::size_t bytes, Form form,
                                              const void* from = nullptr) {
  Region* const region = run().context.regions.around(address_of(at));
  if (region == nullptr) return;
  if (region->kind == Region::Kind::host_visible && region->written && !region->stale &&
      region->usable.holds(address_of(at), bytes) && run().context.streams.idle()) {
    region->version += form.action != Action::load ? 1 : 0;
    return;
  }
  touch({form, Sites::root, address_of(at), bytes, region}, from);
}

// Library code has no place, and leaves the user's last one.
void come_to(const Place* place) {
  if (place != nullptr) kernelcheck_host_place = place;
}

void* note_allocation(void* start, std::size_t bytes) {
  if (mode != Mode::host) return start;
  const FromHost from_host;
  bytes == 0 ? void(run().host_allocations.erase(start))
             : void(run().host_allocations[start] = bytes);
  return start;
}

bool may_free(void* start) {
  if (run().heap.holds(address_of(start))) {
    hip_cpu::observer::call_misused("free or delete is given memory from the GPU's runtime",
                                    "free it with hipFree, or with hipFreeHost if it is pinned");
    return false;
  }
  note_allocation(start, 0);
  return true;
}

}  // namespace

extern "C" {

__thread const Place* kernelcheck_host_place;

void kernelcheck_host_load(const Place* place, const void* at, std::size_t bytes) {
  come_to(place);
  watch_host(at, bytes, {Action::load});
}
void kernelcheck_host_store(const Place* place, void* at, std::size_t bytes) {
  come_to(place);
  watch_host(at, bytes, {Action::store});
}
void kernelcheck_host_update(const Place* place, void* at, std::size_t bytes) {
  come_to(place);
  watch_host(at, bytes, {Action::update});
}
void kernelcheck_host_copy(const Place* place, void* to, const void* from, std::size_t bytes) {
  come_to(place);
  watch_host(from, bytes, reads_range);
  watch_host(to, bytes, writes_range, from);
}

// Library functions that touch memory, which no compiler hook sees.
void* kernelcheck_host_memmove(void* to, const void* from, std::size_t bytes) {
  kernelcheck_host_copy(nullptr, to, from, bytes);
  return std::memmove(to, from, bytes);
}
void* kernelcheck_host_memset(void* to, int value, std::size_t bytes) {
  watch_host(to, bytes, writes_range);
  return std::memset(to, value, bytes);
}
int kernelcheck_host_memcmp(const void* a, const void* b, std::size_t bytes) {
  watch_host(a, bytes, reads_range);
  watch_host(b, bytes, reads_range);
  return std::memcmp(a, b, bytes);
}
char* kernelcheck_host_strcpy(char* to, const char* from) {
  watch_host(to, std::strlen(from) + 1, writes_range);
  return static_cast<char*>(std::memcpy(to, from, std::strlen(from) + 1));
}
std::size_t kernelcheck_host_fread(void* to, std::size_t size, std::size_t count, FILE* file) {
  const std::size_t done = std::fread(to, size, count, file);
  watch_host(to, size * done, writes_range);
  return done;
}
std::size_t kernelcheck_host_fwrite(const void* from, std::size_t size, std::size_t count,
                                    FILE* file) {
  watch_host(from, size * count, reads_range);
  return std::fwrite(from, size, count, file);
}

void* kernelcheck_host_malloc(std::size_t bytes) {
  return note_allocation(std::malloc(bytes), bytes);
}
void* kernelcheck_host_calloc(std::size_t count, std::size_t size) {
  return note_allocation(std::calloc(count, size), count * size);
}
void* kernelcheck_host_realloc(void* start, std::size_t bytes) {
  return may_free(start) ? note_allocation(std::realloc(start, bytes), bytes) : nullptr;
}
void kernelcheck_host_free(void* start) {
  if (may_free(start)) std::free(start);
}
void* kernelcheck_host_new(std::size_t bytes) {
  return note_allocation(operator new(bytes), bytes);
}
void* kernelcheck_host_new_array(std::size_t bytes) {
  return note_allocation(operator new[](bytes), bytes);
}
void kernelcheck_host_delete(void* start) {
  if (may_free(start)) operator delete(start);
}
void kernelcheck_host_delete_array(void* start) {
  if (may_free(start)) operator delete[](start);
}

void kernelcheck_host_exit_at_once(int status) {
  end_run();
  std::_Exit(status);
}
void kernelcheck_host_quick_exit(int status) {
  end_run();
  std::quick_exit(status);
}

}  // extern "C"

}  // namespace checker
