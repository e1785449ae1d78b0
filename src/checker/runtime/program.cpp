#include "program.hpp"

#include <execinfo.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

namespace checker {
namespace {

bool starts_with(const std::string& text, const std::string& start) {
  return text.compare(0, start.size(), start) == 0;
}

std::string quoted_for_shell(const std::string& text) {
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::vector<std::string> lines_from(const std::string& command) {
  std::vector<std::string> lines(1);
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
  for (int c = 0; pipe && (c = getc_unlocked(pipe.get())) != EOF;) {
    c == '\n' ? void(lines.emplace_back()) : lines.back().push_back(static_cast<char>(c));
  }
  lines.pop_back();
  if (lines.empty()) {
    std::fprintf(stderr, "error: the checker could not run addr2line\n");
    std::_Exit(2);
  }
  return lines;
}

// In a mangled name: a constructor or operator= whose one parameter refers to its own class.
bool is_copy(std::string function) {
  function.erase(std::min(function.find('.'), function.size()));
  const std::size_t type = function.rfind('S');
  if (type == std::string::npos || function.find('_', type) != function.size() - 1) return false;
  for (const char* member : {"C1E", "C2E", "C4E", "aSE"}) {
    for (const char* reference : {"RK", "R", "O"}) {
      const std::string ending = std::string(member) + reference;
      if (type >= ending.size() &&
          function.compare(type - ending.size(), ending.size(), ending) == 0) {
        return true;
      }
    }
  }
  return false;
}

// addr2line ends a path with a colon and a line, or a question mark. A path may hold line breaks.
bool ends_a_place(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  return colon != std::string::npos && text.find_first_of("0123456789?", colon) == colon + 1;
}

}  // namespace

Program::Program(std::string directory) : directory_(std::move(directory)) {
  constants_.push_back(module_at(address_of(reinterpret_cast<void*>(&is_copy))).span);
}

Program::Module Program::module_at(Address address) {
  std::pair<Address, Module> search{address, {}};
  dl_iterate_phdr(
      [](dl_phdr_info* info, std::size_t /*size*/, void* data) {
        auto& [wanted, module] = *static_cast<std::pair<Address, Module>*>(data);
        module = {{info->dlpi_addr, 0}, info->dlpi_name};
        for (int i = 0; i < info->dlpi_phnum; ++i) {
          const auto& segment = info->dlpi_phdr[i];
          if (segment.p_type == PT_LOAD) module.span.bytes = segment.p_vaddr + segment.p_memsz;
        }
        return module.span.holds(wanted) ? 1 : 0;
      },
      &search);
  return search.second;
}

void Program::add(const kernelcheck::Unit& unit) {
  is_cuda |= unit.cuda != 0;
  for (const char* folder : {"/platform/", "/checker/include/"}) {
    own_folders_.insert(std::string(unit.sources) + folder);
  }
  for (const kernelcheck::KernelRow& row : unit.kernels) {
    if (row.watched != nullptr || kernel_at(row.stub) == nullptr) {
      kernels_[row.stub] = kernels_[row.kernel] = {&row, &unit};
    }
  }
  const auto holds_it = [&](const Module& module) { return module.span.holds(address_of(&unit)); };
  if (std::any_of(modules_.begin(), modules_.end(), holds_it)) return;
  modules_.push_back(module_at(address_of(&unit)));
  if (modules_.back().path.empty()) modules_.back().path = "/proc/$PPID/exe";
  constants_.push_back({address_of(unit.constants.first),
                        static_cast<std::size_t>(unit.constants.beyond - unit.constants.first)});
}

std::vector<Address> Program::frames() const {
  std::array<void*, 64> all{};
  std::vector<Address> own;
  for (int i = backtrace(all.data(), all.size()) - 1; i >= 0; --i) {
    for (const Module& module : modules_) {
      if (module.span.holds(address_of(all[i]))) own.push_back(address_of(all[i]));
    }
  }
  return own;
}

Line Program::line_in(std::string file, std::size_t number) const {
  for (const std::string& prefix : {directory_ + "/", std::string("./")}) {
    if (starts_with(file, prefix)) file.erase(0, prefix.size());
  }
  return {file, static_cast<int>(number)};
}

Place Program::place_of(const std::string& function, const std::string& where) const {
  const std::size_t colon = where.rfind(':');
  const std::string file = where.substr(0, colon);
  const bool foreign = file.find("/include/c++/") != std::string::npos ||
                       std::any_of(own_folders_.begin(), own_folders_.end(),
                                   [&](const std::string& own) { return starts_with(file, own); });
  // A pair of halves is one operand to a GPU, so both must have a value.
  const bool copies = is_copy(function) && !starts_with(function, "_ZN7hip_cpu8HalfPair");
  return {line_in(file, std::strtoul(&where[colon + 1], nullptr, 10)), foreign, copies};
}

// Each answer is an address, then a function and a place for each inlined call, from the innermost.
std::vector<Place> Program::places_of(const std::vector<Address>& addresses) const {
  constexpr std::size_t batch = 4096;  // Keeps the command within the shell's limit.
  std::vector<Place> places(addresses.size(), {{"??", 0}, true});
  for (const Module& module : modules_) {
    for (std::size_t next = 0; next < addresses.size();) {
      std::vector<std::size_t> asked;
      std::string command = "LC_ALL=C addr2line -a -f -i -e ";
      command += starts_with(module.path, "/proc/$") ? module.path : quoted_for_shell(module.path);
      for (; next < addresses.size() && asked.size() < batch; ++next) {
        if (!module.span.holds(addresses[next])) continue;
        char hex[24];
        std::snprintf(hex, sizeof hex, " %zx", addresses[next] - module.span.start);
        command += hex;
        asked.push_back(next);
      }
      if (asked.empty()) break;
      const std::vector<std::string> lines = lines_from(command);
      std::size_t i = 0;
      for (const std::size_t index : asked) {
        bool found = false;
        for (++i; i + 1 < lines.size() && !starts_with(lines[i], "0x0000");) {
          const std::string& function = lines[i++];
          std::string where = lines[i++];
          while (!ends_a_place(where) && i < lines.size()) where += "\n" + lines[i++];
          if (!found) places[index] = place_of(function, where);
          found = !places[index].foreign;
        }
      }
    }
  }
  return places;
}

}  // namespace checker
