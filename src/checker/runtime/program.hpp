// The checked program: where it lies in memory, and what binutils can tell about it.
#pragma once

#include <link.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace checker {

using Address = std::uintptr_t;

inline Address address_of(const volatile void* pointer) {
  return reinterpret_cast<Address>(pointer);
}

template <typename T = char>
T* pointer_to(Address address) {
  return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr)
}

struct Span {
  Address start = 0;
  std::size_t bytes = 0;

  [[nodiscard]] Address end() const { return start + bytes; }
  [[nodiscard]] bool holds(Address address) const { return address - start < bytes; }
  [[nodiscard]] bool holds(Address address, std::size_t size) const {
    return size <= bytes && address - start <= bytes - size;
  }
};

struct Image {
  Span whole, code, constants;

  Image() {
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t /*size*/, void* self) {
          static_cast<Image*>(self)->read(*info);
          return 1;  // The program comes first.
        },
        this);
  }

 private:
  void read(const dl_phdr_info& info) {
    whole.start = info.dlpi_addr;
    for (int i = 0; i < info.dlpi_phnum; ++i) {
      const auto& segment = info.dlpi_phdr[i];
      const Span span{whole.start + segment.p_vaddr, segment.p_memsz};
      if (segment.p_type == PT_LOAD) whole.bytes = span.end() - whole.start;
      if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) code = span;
      if (segment.p_type == PT_GNU_RELRO) constants = {whole.start, span.end() - whole.start};
    }
  }
};

inline const Image image;

// `tool` ends in the option that takes the program's path.
inline std::vector<std::string> ask(const std::string& tool, const std::string& arguments = "") {
  const std::string command =
      "LC_ALL=C " + tool + " /proc/" + std::to_string(getpid()) + "/exe" + arguments;
  std::vector<std::string> lines(1);
  FILE* const pipe = popen(command.c_str(), "r");
  for (int c = 0; pipe != nullptr && (c = getc_unlocked(pipe)) != EOF;) {
    if (c == '\n') {
      lines.emplace_back();
    } else {
      lines.back() += static_cast<char>(c);
    }
  }
  if (pipe == nullptr || pclose(pipe) != 0) {
    std::fprintf(stderr, "error: the checker could not run %s\n", tool.c_str());
    std::_Exit(1);
  }
  lines.pop_back();
  return lines;
}

}  // namespace checker
