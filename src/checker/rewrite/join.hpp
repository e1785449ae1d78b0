// Joins the sides of a file. The host's stays whole. Each device side keeps what kernels reach,
// under names of its own, and a variable in a GPU's memory exists once, on the watched side.
#pragma once

#include <map>
#include <set>
#include <string>

#include <hip/detail/models.hpp>
#include <kernelcheck/unit.hpp>

#include "device_calls.hpp"
#include "table.hpp"

namespace rewriter {

struct Target {
  const hip_cpu::Model& model;
  bool model_chosen, cuda, relaxed_constexpr;
  std::string sources, directory;
  std::string id;  // It makes this file's static names unique.
};

class Join {
 public:
  Join(Assembly& host, Assembly& watched, Assembly& fast, Target target, Facts& facts)
      : host_(host), watched_(watched), fast_(fast), target_(std::move(target)), facts_(facts) {
    find_kernels();
    keep_reachable(watched_, roots_in(watched_));
    keep_reachable(fast_, roots_in(fast_));
    table_.add("unit", {table_.text(target_.sources),
                        target_.model_chosen ? table_.text(target_.model.name) : "0",
                        target_.cuda ? "1" : "0", "__start_kernelcheck_constants",
                        "__stop_kernelcheck_constants"});
    list_kernels();
    for (auto& [name, section] : watched_.sections) {
      if (section.kept && !starts_with_any(name, {".debug", ".note"})) place(section);
    }
    for (const auto& [kind, place, text] : facts_) {
      const std::string file =
          starts_with(place.file, "/") ? place.file : target_.directory + "/" + place.file;
      table_.add(kind, {table_.text(file), std::to_string(place.line), table_.text(text)});
    }
  }

  std::string write(Side side) {
    const Assembly& own = side == Side::host ? host_ : side == Side::fast ? fast_ : watched_;
    const auto taken = [&](Text name) { return is_taken(name, side); };
    for (const auto& [name, symbol] : own.symbols) {
      if (symbol.section != nullptr && taken(name)) symbol.section->kept = false;
    }
    const std::string text =
        own.write([&](Text name) { return renamed(name, own, side); }, taken, suffix(side));
    if (side != Side::host) return text + exports(own, side);
    return text + "\t.section kernelcheck_constants,\"aw\"\n\t.byte 0\n" +
           "\t.hidden __start_kernelcheck_constants, __stop_kernelcheck_constants\n" +
           table_.write({"kernel", "variable", "view", "note", "allow"});
  }

 private:
  static std::string suffix(Side side) {
    return side == Side::host ? "" : side == Side::fast ? ".fast" : ".watched";
  }

  // A stub is known by the description that it passes on.
  void find_kernels() {
    for (const auto& [name, section] : host_.sections) {
      for (const Use& use : section.uses) {
        if (starts_with(name, ".text") && starts_with(use.name, "_ZZ") &&
            contains(use.name, "18kernelcheck_kernel")) {
          kernels_[section.owner] = use.name;
        }
      }
    }
  }

  // Another file may use any variable, and any function that is not static.
  [[nodiscard]] std::vector<Section*> roots_in(const Assembly& side) const {
    std::vector<Section*> roots;
    for (const auto& [name, symbol] : watched_.symbols) {
      if (symbol.section != nullptr && symbol.section->alignment >= device_tag &&
          (symbol.global || symbol.object || kernels_.count(name) > 0)) {
        roots.push_back(side.section_of(name));
      }
    }
    return roots;
  }

  void list_kernels() {
    DeviceCalls::Rules rules{target_.sources, !target_.model.amd && !target_.relaxed_constexpr, {}};
    for (const auto& [kernel, description] : kernels_) rules.kernels.insert(kernel);
    DeviceCalls calls(watched_, rules, facts_);
    for (const auto& [kernel, description] : kernels_) {
      const auto twin = [&, name = kernel](const Assembly& own, Side side) {
        return own.section_of(name) != nullptr ? renamed(name, own, side) : "0";
      };
      const Section* const body = watched_.section_of(kernel);
      const auto reached = body != nullptr ? calls.follow(*body) : std::set<const Section*>{};
      table_.add("kernel",
                 {std::string(kernel), std::string(description), twin(watched_, Side::watched),
                  twin(fast_, Side::fast), std::to_string(shared_bytes(reached)),
                  reads_volatile(reached) ? "1" : "0"});
    }
    needed_ = calls.needed;
  }

  static bool reads_volatile(const std::set<const Section*>& reached) {
    for (const Section* section : reached) {
      for (const Use& use : section->uses) {
        if (starts_with(use.name, "__tsan_volatile_read")) return true;
      }
    }
    return false;
  }

  // An array counts if the kernel uses it, or reaches the function that declares it.
  [[nodiscard]] std::size_t shared_bytes(const std::set<const Section*>& reached) const {
    std::size_t bytes = 0;
    for (const auto& [name, section] : watched_.sections) {
      const auto declares = [&, variable = section.owner](const Section* function) {
        return starts_with(function->owner, "_Z") &&
               starts_with(variable, "_ZZ" + std::string(function->owner.substr(2)) + "E");
      };
      if (section.alignment == shared_tag &&
          (reached.count(&section) > 0 || std::any_of(reached.begin(), reached.end(), declares))) {
        bytes += watched_.symbols.at(section.owner).bytes;
      }
    }
    return bytes;
  }

  void place(Section& section) {
    const Text name = section.owner;
    const bool read_only = starts_with_any(section.name, {".rodata", ".data.rel.ro"});
    if (starts_with(section.name, ".text")) {
      if (section.alignment >= host_tag) section.opening = "\t.balign 16\n";
    } else if (section.alignment >= device_tag || starts_with(name, "_ZZ")) {
      const bool is_own_name = contains(name, "__func__") || contains(name, "FUNCTION__");
      is_own_name ? void(section.new_name = "kernelcheck_constants")
                  : list_variable(section, read_only);
    } else if (read_only || starts_with(name, "_ZGV")) {
      section.new_name = "kernelcheck_constants";
      // This guard says that the constructor has run, since a GPU runs none for shared memory.
      const Section* const guarded =
          read_only ? nullptr : watched_.section_of("_Z" + std::string(name.substr(4)));
      if (guarded != nullptr && guarded->alignment == shared_tag)
        section.first_bytes = "\t.byte 1\n";
    }
  }

  // It gets a gap on each side, so that an overrun cannot pass as its neighbour.
  void list_variable(Section& section, bool read_only) {
    using kernelcheck::Space;
    const Space space = section.alignment == shared_tag                  ? Space::shared
                        : section.alignment == managed_tag               ? Space::managed
                        : section.alignment == constant_tag || read_only ? Space::constant
                                                                         : Space::device;
    const std::size_t bytes = watched_.symbols.at(section.owner).bytes;
    if (section.alignment == constant_tag) count_constant(bytes);
    section.closing = "\t.zero " + std::to_string(kernelcheck::gap_bytes) + "\n";
    section.opening = "\t.balign 4096\n" + section.closing;
    if (read_only) section.new_name = ".data." + std::string(section.owner);
    variables_[section.owner] = section.alignment;
    const std::string name = short_name(section.owner);
    table_.add("variable", {renamed(section.owner, watched_, Side::watched), std::to_string(bytes),
                            table_.text(name.substr(name.rfind(':') + 1)),
                            std::to_string(static_cast<int>(space))});
  }

  void count_constant(std::size_t bytes) {
    constexpr std::size_t most = 64 * hip_cpu::kib;
    if ((constant_bytes_ += bytes) <= most || target_.model.amd) return;
    const auto last = std::find_if(facts_.rbegin(), facts_.rend(),
                                   [](const Fact& fact) { return fact.kind == "constant"; });
    refuse(last->place, "this file has at least " + std::to_string(constant_bytes_) +
                            " bytes of constant memory, and NVIDIA's GPUs have " +
                            std::to_string(most));
  }

  // Whether a side gives up its own copy of a variable for the watched side's. Shared memory is
  // each side's own, and so is the host's copy of a plain static variable.
  [[nodiscard]] bool is_taken(Text name, Side side) const {
    const auto found = variables_.find(name);
    if (side == Side::watched || found == variables_.end() || found->second == shared_tag) {
      return false;
    }
    const Section* const fast = fast_.section_of(name);
    return side == Side::host ? found->second >= device_tag
                              : fast == nullptr || !fast->is_thread_local();
  }

  [[nodiscard]] std::string renamed(Text name, const Assembly& own, Side side) const {
    std::string plain(name);
    if (starts_with(name, ".L")) return plain;
    if (is_taken(name, side)) return renamed(name, watched_, Side::watched);
    if (own.section_of(name) != nullptr) {
      if (side == Side::host) return plain;
      return plain + suffix(side) + (own.symbols.at(name).global ? "" : "." + target_.id);
    }
    const std::string hook = side == Side::host ? "kernelcheck_host_" : "kernelcheck_";
    if (starts_with(name, "__tsan_")) return hook + plain.substr(7);
    if (starts_with(name, "__ubsan_handle_")) return hook + plain.substr(15);
    if (const char* own_name = replacement_of(name, side)) return hook + own_name;
    return side != Side::host && is_from_another_file(name) ? plain + suffix(side) : plain;
  }

  // Library functions that touch memory or end the program, which no compiler hook sees.
  static const char* replacement_of(Text name, Side side) {
    struct Row {
      Text name;
      const char *host, *watched, *fast;
    };
    // clang-format off
    static constexpr Row rows[] = {
        {"malloc", "malloc", "malloc", "malloc"},   {"free", "free", "free", "free"},
        {"_Znwm", "new", "malloc", "malloc"},       {"_Znam", "new_array", "malloc", "malloc"},
        {"_ZdlPv", "delete", "free", "free"},       {"_ZdaPv", "delete_array", "free", "free"},
        {"_ZdlPvm", "delete", "free", "free"},      {"_ZdaPvm", "delete_array", "free", "free"},
        {"memcpy", "memmove", "memmove", nullptr},  {"memmove", "memmove", "memmove", nullptr},
        {"memset", "memset", "memset", nullptr},    {"__assert_fail", nullptr, "assert_fail", "assert_fail"},
        {"_exit", "exit_at_once", nullptr, nullptr}, {"_Exit", "exit_at_once", nullptr, nullptr}};
    // clang-format on
    for (const Row& row : rows) {
      if (row.name == name)
        return side == Side::host ? row.host : side == Side::fast ? row.fast : row.watched;
    }
    const Words host{"memcmp", "strcpy", "fread", "fwrite", "calloc", "realloc", "quick_exit"};
    const Words watched{"sincos", "sincosf", "frexp",  "frexpf",
                        "modf",   "modff",   "remquo", "remquof"};
    for (const Text same : side == Side::host ? host : watched) {
      if (same == name && side != Side::fast) return same.data();
    }
    return nullptr;
  }

  [[nodiscard]] bool is_from_another_file(Text name) const {
    return needed_.count(name) > 0 ||
           (starts_with(name, "_Z") && !is_in_device_library(name) && !is_in_host_library(name));
  }

  [[nodiscard]] std::string exports(const Assembly& own, Side side) const {
    std::string text;
    for (const auto& [name, symbol] : own.symbols) {
      const bool listed =
          kernels_.count(name) > 0 || (side == Side::watched && variables_.count(name) > 0);
      if (!listed || symbol.section == nullptr || !symbol.section->kept) continue;
      const std::string now = renamed(name, own, side);
      if (!symbol.global) text += "\t.globl " + now + "\n\t.hidden " + now + "\n";
      // Other files know a variable by the name that their own side gives it.
      for (const Side other : {Side::host, Side::fast}) {
        if (!symbol.global || !is_taken(name, other) || side != Side::watched) continue;
        const std::string alias = std::string(name) + suffix(other);
        text += (symbol.weak ? "\t.weak " : "\t.globl ") + alias + "\n\t.set " + alias + "," + now +
                "\n";
      }
    }
    // What no kernel of this file reaches may be a host function, and have no device side.
    for (const auto& [title, section] : own.sections) {
      for (const Use& use : section.uses) {
        if (section.kept && own.section_of(use.name) == nullptr && starts_with(use.name, "_Z") &&
            (side == Side::fast || needed_.count(use.name) == 0) &&
            is_from_another_file(use.name)) {
          text += "\t.weak " + renamed(use.name, own, side) + "\n";
        }
      }
    }
    return text;
  }

  Assembly &host_, &watched_, &fast_;
  Target target_;
  Facts& facts_;
  Table table_;
  std::map<Text, Text> kernels_;             // With the name of each one's description.
  std::map<Text, unsigned long> variables_;  // With each one's tag.
  std::set<Text> needed_;
  std::size_t constant_bytes_ = 0;
};

}  // namespace rewriter
