// The hooks of host code, which is optimised. Nearly every access leaves after one look-up.
#include "host_hooks.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <cerrno>
#include <csignal>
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
    return;
  }
  touch({form, Sites::root, address_of(at), bytes, region}, from);
}

// Whether some of these bytes may be ones that nothing wrote on the device.
[[gnu::always_inline]] inline bool may_be_unset(const void* at, std::size_t bytes) {
  const Region* const region = run().context.regions.around(address_of(at));
  if (region == nullptr) return the<HostUnset>().may_be_in({address_of(at), bytes});
  return region->kind == Region::Kind::host_visible && !region->written &&
         region->usable.holds(address_of(at), bytes);
}

[[gnu::noinline]] void judge_use(const void* at, std::size_t bytes, std::size_t value_bytes) {
  if (mode != Mode::host) return;
  const FromHost from_host;
  const Access load = locate(run().context.host_site(), address_of(at), bytes, {Action::load});
  the<HostUnset>().use(the<Unset>(), load, value_bytes);
}

[[gnu::noinline]] void forget_unset(const void* at, std::size_t bytes) {
  if (mode != Mode::host) return;
  const FromHost from_host;
  the<HostUnset>().forget({address_of(at), bytes});
}

[[gnu::always_inline]] inline void watch_store(void* at, std::size_t bytes, Form form) {
  watch_host(at, bytes, form);
  if (RARELY(the<HostUnset>().has_any()) && may_be_unset(at, bytes)) forget_unset(at, bytes);
}

// Library code has no place, and leaves the user's last one.
void come_to(const Place* place) {
  if (place != nullptr) kernelcheck_host_place = place;
}

void* note_allocation(void* start, std::size_t bytes) {
  if (mode != Mode::host) return start;
  const FromHost from_host;
  std::size_t& noted = run().host_allocations[start];
  the<HostUnset>().forget({address_of(start), std::exchange(noted, bytes)});
  if (bytes == 0) run().host_allocations.erase(start);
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

void follow_unset_bytes(const Access& to, const Access& from) {
  const bool to_host = to.region == nullptr || to.region->kind == Region::Kind::host_visible;
  if (to_host && (from.region == nullptr || is_usable(from)))
    the<HostUnset>().copy(the<Unset>(), to, from);
}

extern "C" {

__thread const Place* kernelcheck_host_place;

void kernelcheck_host_load(const Place* place, const void* at, std::size_t bytes) {
  come_to(place);
  watch_host(at, bytes, {Action::load});
}
void kernelcheck_host_load_and_use(const Place* place, const void* at, std::size_t bytes,
                                   std::size_t value_bytes) {
  come_to(place);
  watch_host(at, bytes, {Action::load});
  if (RARELY(may_be_unset(at, bytes))) judge_use(at, bytes, value_bytes);
}
const void* kernelcheck_host_poll(const Place* place, const void* at, std::size_t bytes,
                                  std::uint32_t is_atomic) {
  come_to(place);
  const Form form{Action::load, is_atomic != 0 ? Manner::device_atomic : Manner::is_volatile};
  watch_host(at, bytes, form);
  Access load = locate(Sites::root, address_of(at), bytes, form);
  if (mode != Mode::host || !is_usable(load) || run().context.streams.idle()) return at;
  const FromHost from_host;
  load.site = run().context.host_site();
  thread_local std::optional<std::uint64_t> shown;
  shown = the<StreamRaces>().host_polls(load);
  return shown ? &*shown : at;
}
void kernelcheck_host_use(const Place* place, const void* at, std::size_t bytes,
                          std::size_t value_bytes) {
  if (!may_be_unset(at, bytes)) return;
  const Place* const last = kernelcheck_host_place;  // A call may follow, and needs its own.
  come_to(place);
  judge_use(at, bytes, value_bytes);
  kernelcheck_host_place = last;
}
void kernelcheck_host_store(const Place* place, void* at, std::size_t bytes) {
  come_to(place);
  watch_store(at, bytes, {Action::store});
}
void kernelcheck_host_update(const Place* place, void* at, std::size_t bytes) {
  come_to(place);
  watch_host(at, bytes, {Action::update, Manner::device_atomic});
}
void kernelcheck_host_copy(const Place* place, void* to, const void* from, std::size_t bytes) {
  come_to(place);
  watch_host(from, bytes, reads_range);
  watch_host(to, bytes, writes_range, from);
  if (mode != Mode::host || !(may_be_unset(from, bytes) || may_be_unset(to, bytes))) return;
  const FromHost from_host;
  const Site site = run().context.host_site();
  follow_unset_bytes(locate(site, address_of(to), bytes, writes_range),
                     locate(site, address_of(from), bytes, reads_range));
}

// Library functions that touch memory, which no compiler hook sees.
void* kernelcheck_host_memmove(void* to, const void* from, std::size_t bytes) {
  kernelcheck_host_copy(nullptr, to, from, bytes);
  return std::memmove(to, from, bytes);
}
void* kernelcheck_host_memset(void* to, int value, std::size_t bytes) {
  watch_store(to, bytes, writes_range);
  return std::memset(to, value, bytes);
}
int kernelcheck_host_memcmp(const void* a, const void* b, std::size_t bytes) {
  watch_host(a, bytes, reads_range);
  watch_host(b, bytes, reads_range);
  for (const void* const side : {a, b}) {
    if (may_be_unset(side, bytes)) judge_use(side, bytes, 1);
  }
  return std::memcmp(a, b, bytes);
}
char* kernelcheck_host_strcpy(char* to, const char* from) {
  watch_host(to, std::strlen(from) + 1, writes_range);
  return static_cast<char*>(std::memcpy(to, from, std::strlen(from) + 1));
}
std::size_t kernelcheck_host_fread(void* to, std::size_t size, std::size_t count, FILE* file) {
  const std::size_t done = std::fread(to, size, count, file);
  watch_store(to, size * done, writes_range);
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

// The verdict must outlive the program's image. So a child makes the call, and this process waits.
void kernelcheck_host_execs() {
  const bool has_verdict = run().running.launch_number > 0 || !run().context.findings.all.empty();
  const pid_t child = has_verdict && !run().journal.in_child() ? fork() : -1;
  if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (child <= 0) return;
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  end_run();
  std::_Exit(WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
}
void kernelcheck_host_exit_at_once(int status) {
  program_exits(status);
  std::_Exit(status);
}
void kernelcheck_host_quick_exit(int status) {
  program_exits(status);
  std::quick_exit(status);
}

}  // extern "C"

}  // namespace checker
