// Follows a kernel's calls through the watched side, and judges each as the GPU compilers would.
#pragma once

#include <cxxabi.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>

#include <cstdlib>
#include <deque>
#include <memory>
#include <set>
#include <string>

#include "assembly.hpp"
#include "facts.hpp"

namespace rewriter {

inline std::string demangled(Text symbol) {
  const std::string mangled(symbol);
  const std::unique_ptr<char, void (*)(void*)> name(
      starts_with(symbol, "_Z") ? abi::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr)
                                : nullptr,
      std::free);
  return name ? name.get() : mangled;
}

// Without its type, its parameters and its template arguments.
inline std::string short_name(Text symbol) {
  std::string name;
  int depth = 0;
  const std::string whole = demangled(symbol);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    const char c = whole[at];
    if (depth == 0 && starts_with(Text(whole).substr(at), "operator")) {
      return name + whole.substr(at, whole.find('(', at + 9) - at);
    }
    depth += c == '<' || c == '(' || c == '[' ? 1 : 0;
    if (depth == 0 && c == ' ' && starts_with(Text(whole).substr(at), " const")) {
      at += 5;
    } else if (depth == 0) {
      name = c == ' ' ? "" : name + c;
    }
    depth -= c == '>' || c == ')' || c == ']' ? 1 : 0;
  }
  return starts_with(name, "::") ? name.substr(2) : name;
}

// Whether a library of this very process defines it, as libc and libstdc++ do for the host.
inline bool is_in_host_library(Text symbol) {
  return dlsym(RTLD_DEFAULT, std::string(symbol).c_str()) != nullptr;
}

inline bool is_in_device_library(Text symbol) {
  static void* const math = dlopen(LIBM_SO, RTLD_LAZY);
  Dl_info found{};
  return starts_with_any(symbol, {"__", "_Unwind_", "_ZTV", "_ZTI", "_Znw", "_Zna", "_Zdl", "_Zda",
                                  "_ZN7hip_cpu", "_ZN11kernelcheck", "kernelcheck_"}) ||
         among(symbol, {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize", "printf",
                        "malloc", "free", "memcpy", "memmove", "memset", "abs", "labs", "llabs",
                        "clock", "abort", "_ZSt7nothrow", "_ZSt9terminatev"}) ||
         (dladdr(dlsym(math, std::string(symbol).c_str()), &found) != 0 &&
          contains(found.dli_fname, LIBM_SO));
}

class DeviceCalls {
 public:
  struct Rules {
    std::string sources;    // The folder that holds the platform and the checker.
    bool strict_constexpr;  // nvcc, without --expt-relaxed-constexpr.
    std::set<Text> kernels;
  };

  DeviceCalls(const Assembly& watched, Rules rules, Facts& facts)
      : assembly_(watched), rules_(std::move(rules)), facts_(facts) {}

  // Returns all that the kernel can reach.
  std::set<const Section*> follow(const Section& kernel) {
    std::set<const Section*> reached{&kernel};
    for (std::deque<Visit> queue{{&kernel, {}, {}}}; !queue.empty(); queue.pop_front()) {
      const Visit visit = queue.front();
      const bool users = author_of(*visit.section) == Author::user;
      for (const Use& use : visit.section->uses) {
        const Section* const callee = assembly_.section_of(use.name);
        // A class may have virtual functions for the host too.
        const bool hosts_own = callee != nullptr && callee->alignment == host_tag &&
                               starts_with(visit.section->owner, "_ZTV");
        if (callee == visit.section || hosts_own) continue;
        const Visit next =
            users ? Visit{callee, use, use.name} : Visit{callee, visit.call, visit.name};
        if (callee == nullptr) {
          judge_external(use.name, next, author_of(*visit.section));
        } else {
          judge(next, users);
          if (reached.insert(callee).second) queue.push_back(next);
        }
      }
    }
    return reached;
  }

  std::set<Text> needed;  // From other files.

 private:
  enum class Author { nobody, user, library, platform };

  struct Visit {
    const Section* section;
    Use call;   // The user's own call that led here,
    Text name;  // and what it called.
  };

  [[nodiscard]] const std::string& file_of(const Section& section) const {
    return assembly_.files.at(section.file);
  }

  [[nodiscard]] Author author_of(const Section& section) const {
    if (section.line == 0) return Author::nobody;
    const std::string& file = file_of(section);
    if (contains(file, "/c++/")) return Author::library;
    const bool ours = starts_with(file, rules_.sources + "/platform/") ||
                      starts_with(file, rules_.sources + "/checker/include/");
    return ours ? Author::platform : Author::user;
  }

  [[nodiscard]] Place place_of(const Visit& visit) const {
    return {assembly_.files.at(visit.call.file), visit.call.line};
  }

  [[noreturn]] void refuse_call(const Visit& visit, Text name) const {
    refuse(place_of(visit), "a kernel calls the host function " + short_name(name));
  }

  void note(const Visit& visit, const std::string& text) {
    facts_.push_back({"note", place_of(visit), text});
  }

  void judge_external(Text name, const Visit& visit, Author caller) {
    if (contains(name, "kernelcheck15inline_assembly")) {
      refuse(place_of(visit), "the checker cannot model inline assembly");
    }
    if (contains(name, "kernelcheck13Configuration") || contains(name, "hipLaunchKernel")) {
      refuse(place_of(visit), "the checker cannot model launches from kernels");
    }
    if (caller == Author::library && name == "_Znwm") refuse_call(visit, visit.name);
    if (name == "__cxa_throw" && caller == Author::user) {
      refuse(place_of(visit), "a kernel throws an exception");
    }
    if (caller != Author::user || !is_symbol(name) || is_in_device_library(name)) return;
    if (name == "_ZSt4cout" || name == "_ZSt4cerr") refuse_call(visit, "std::ostream::operator<<");
    if (is_in_host_library(name)) refuse_call(visit, name);
    needed.insert(name);
  }

  // Position-independent code reaches what it does not define through the global offset table.
  static bool is_symbol(Text name) {
    return starts_with(name, "_Z") || starts_with_any({name.end(), 4}, {"@GOT", "@PLT"}) ||
           Text(name.begin() - 5, 5) == ":got:";
  }

  void judge(const Visit& visit, bool called_by_user) {
    const Section& callee = *visit.section;
    const Author author = author_of(callee);
    if (author == Author::user && callee.alignment == host_tag) refuse_call(visit, callee.owner);
    if (rules_.kernels.count(callee.owner) > 0) {
      refuse(place_of(visit), "the checker cannot model launches from kernels");
    }
    if (!called_by_user || author == Author::nobody) return;
    const Text header = Text(file_of(callee)).substr(file_of(callee).rfind('/') + 1);
    const std::string name = short_name(callee.owner);
    if (author == Author::platform && starts_with(name, "hip") &&
        among(header, {"copies.hpp", "device.hpp", "memory.hpp", "streams.hpp", "symbols.hpp"})) {
      refuse_call(visit, callee.owner);
    }
    if (author == Author::platform || (author == Author::library && is_wrapped(header, name)))
      return;
    if (callee.alignment == constexpr_tag && rules_.strict_constexpr) {
      note(visit, name + " is a constexpr host function: nvcc needs --expt-relaxed-constexpr");
    }
    if (author == Author::user || callee.alignment == constexpr_tag) return;
    if (is_compilers_own(name) && !is_container(header)) return;
    if (!among(header, {"move.h", "stl_algobase.h", "stl_algo.h", "stl_numeric.h", "stl_pair.h",
                        "stl_heap.h", "array", "tuple", "utility", "complex"})) {
      refuse_call(visit, callee.owner);
    }
    note(visit, name +
                    " is a host function: a kernel may call it only where it is constexpr, "
                    "as from C++20 on, and nvcc then needs --expt-relaxed-constexpr");
  }

  // Both compilers give these a device side.
  static bool is_wrapped(Text header, const std::string& name) {
    return among(header, {"cmath", "std_abs.h", "cstdlib", "new", "initializer_list"}) ||
           among(name, {"std::move", "std::forward"});
  }

  // A constructor, destructor or assignment, which the compiler may have written.
  static bool is_compilers_own(const std::string& name) {
    const std::string last = name.substr(name.rfind(':') + 1);
    return last == "operator=" || starts_with(last, "~") || contains(name, last + "::" + last);
  }
  static bool is_container(Text header) {
    return !among(header, {"array", "tuple", "stl_pair.h", "complex", "optional", "stl_function.h",
                           "type_traits", "stl_iterator.h", "string_view", "variant", "span"});
  }

  const Assembly& assembly_;
  Rules rules_;
  Facts& facts_;
};

}  // namespace rewriter
