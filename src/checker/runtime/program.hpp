// The checked program: what its files have said of themselves, and what binutils can tell.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <kernelcheck/unit.hpp>

#include "../model/sites.hpp"

namespace checker {

class Program {
 public:
  struct Kernel {
    const kernelcheck::KernelRow* row;
    const kernelcheck::Unit* unit;
  };

  explicit Program(std::string directory);

  void add(const kernelcheck::Unit& unit);

  // By its stub or by its description. Null if it is neither.
  [[nodiscard]] const Kernel* kernel_at(const void* address) const {
    const auto found = kernels_.find(address);
    return found != kernels_.end() ? &found->second : nullptr;
  }

  // Device code's own literals and tables, and the checker's.
  [[nodiscard]] bool is_constant(Address address) const {
    for (const Span& span : constants_) {
      if (span.holds(address)) return true;
    }
    return false;
  }

  // The program's own frames on the real stack, from the outermost in.
  [[nodiscard]] std::vector<Address> frames() const;
  [[nodiscard]] std::vector<Place> places_of(const std::vector<Address>& addresses) const;
  // Relative to where the user ran the command.
  [[nodiscard]] Line line_in(std::string file, std::size_t number) const;

  bool is_cuda = false;

 private:
  struct Module {  // The executable, or a shared library.
    Span span;
    std::string path;
  };

  static Module module_at(Address address);
  [[nodiscard]] Place place_of(const std::string& function, const std::string& where) const;

  std::string directory_;
  std::map<const void*, Kernel> kernels_;
  std::vector<Module> modules_;
  std::vector<Span> constants_;
  std::set<std::string> own_folders_{"/usr/include/", "??"};
};

}  // namespace checker
