#include "memory.hpp"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

namespace checker {
namespace {

// The number after `key`, or a file's first if the key is empty.
std::size_t number_in(const std::string& path, const std::string& key, std::size_t otherwise) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) continue;
  std::size_t number = 0;
  return file >> number ? number : otherwise;
}

// With `used`, what is left of the tightest cap, and else that cap itself.
std::size_t cgroup_bytes(bool used) {
  std::size_t least = SIZE_MAX;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.compare(0, 3, "0::") == 0;
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::string path = root + line.substr(line.find('/')); path.size() >= root.size();
         path.erase(path.rfind('/'))) {
      const std::size_t cap =
          number_in(path + (unified ? "/memory.max" : "/memory.limit_in_bytes"), "", SIZE_MAX);
      const std::size_t taken =
          used ? number_in(path + "/memory.stat", unified ? "anon" : "total_rss", 0) : 0;
      least = std::min(least, cap - std::min(cap, taken));
    }
  }
  return least;
}

bool map(Span span) {
  return mmap(pointer_to(span.start), span.bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
              0) != MAP_FAILED;
}

}  // namespace

std::size_t free_bytes() {
  std::size_t least = std::min(cgroup_bytes(true),
                               number_in("/proc/meminfo", "MemAvailable:", SIZE_MAX >> 10) << 10);
  for (const auto& [resource, key] : {std::pair(RLIMIT_AS, "VmSize:"), {RLIMIT_DATA, "VmData:"}}) {
    rlimit limit{};
    getrlimit(resource, &limit);
    const std::size_t taken = number_in("/proc/self/status", key, 0) << 10;
    least =
        std::min<std::size_t>(least, limit.rlim_cur - std::min<std::size_t>(limit.rlim_cur, taken));
  }
  return least;
}

Heap::Heap()
    : most_bytes_(std::min(cgroup_bytes(false),
                           std::size_t(sysconf(_SC_PAGESIZE) * sysconf(_SC_PHYS_PAGES)))) {}

Region* Heap::allocate(Regions& regions, Region wanted, bool packed) {
  const std::size_t bytes = wanted.span.bytes;
  if (bytes > most_bytes_ - live_bytes_) return nullptr;
  // Linux allows some 65,000 mappings. Mapped gaps join neighbours into one.
  packed = (packed || live_count_ > 20000) && bytes < slot_bytes;
  const auto slots = [](std::size_t size) { return (size / slot_bytes + 1) * slot_bytes; };
  const std::size_t gap = packed ? slot_bytes : slots((std::size_t{2} << 20) + bytes);
  const Span room{next_, gap + slots(bytes) + (packed ? 0 : 2 * gap)};
  wanted.span.start = room.start + gap;
  if (!range.holds(room.start, room.bytes) || !map(packed ? room : wanted.span)) return nullptr;
  next_ = room.end();
  live_bytes_ += bytes;
  live_count_ += packed ? 0 : 1;
  wanted.packed = packed;
  return &regions.add(std::move(wanted), room);
}

void Heap::release(Region& region) {
  live_bytes_ -= region.span.bytes;
  live_count_ -= region.packed ? 0 : 1;
  if (region.packed) {
    madvise(pointer_to(region.span.start), region.span.bytes, MADV_DONTNEED);
  } else {
    munmap(pointer_to(region.span.start), region.span.bytes);
  }
}

// The host has strayed, and has its finding. A page there lets the program go on.
void Heap::lend_pages(Span span) {
  const auto page = static_cast<Address>(getpagesize());
  for (Address at = span.start / page * page; at < span.end(); at += page) map({at, page});
}

}  // namespace checker
