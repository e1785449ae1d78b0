// g++'s assembly for one side of a file. Each function and variable has a section of its own, so
// the sections and the names that they use make a graph.
#pragma once

#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "text.hpp"

namespace rewriter {

struct Use {
  Text name;
  int file, line;
};

struct Section {
  Text name;
  std::vector<Use> uses;
  Text owner = {};  // Its first symbol that is no mere label.
  unsigned long alignment = 0;
  int file = 0, line = 0;  // Where its code begins.
  bool kept = true;
  std::string opening = {}, closing = {};  // If it has an opening, that replaces its alignment.
  std::string new_name = {}, first_bytes = {};

  [[nodiscard]] bool is_thread_local() const { return starts_with_any(name, {".tbss", ".tdata"}); }
};

struct Symbol {
  Section* section = nullptr;  // Unless another file defines it.
  bool global = false, weak = false, object = false;
  std::size_t bytes = 0;
};

class Assembly {
 public:
  explicit Assembly(std::string text) : text_(std::move(text)) {
    Section* section = &enter(".text");
    std::vector<std::pair<Text, Text>> aliases;
    int file = 0;
    int line = 0;
    for (std::size_t at = 0, end = 0; at < text_.size(); at = end + 1) {
      end = std::min(text_.find('\n', at), text_.size());
      Row row = split(Text(text_).substr(at, end - at));
      const Text first = row.operands.substr(0, row.operands.find(','));
      if (row.word == ".section" || among(row.word, {".text", ".data", ".bss"})) {
        section = &enter(row.word == ".section" ? first : row.word);
      } else if (row.is_label()) {
        symbols[row.label()].section = section;
        if (section->owner.empty() && !starts_with(row.word, ".L")) section->owner = row.label();
      } else if (row.word == ".loc") {
        char* rest = nullptr;
        file = static_cast<int>(std::strtol(row.operands.data(), &rest, 10));
        line = std::atoi(rest);
        if (section->line == 0) section->file = file, section->line = line;
      } else if (row.word == ".file") {
        files[std::atoi(row.operands.data())] = string_in(row.operands);
      } else if (row.word == ".align") {
        section->alignment = std::max(section->alignment, alignment_in(row.operands));
      } else if (describes_symbol(row)) {
        const Text second = row.operands.substr(std::min(first.size() + 1, row.operands.size()));
        describe(symbols[first], row.word, second);
        if (row.word == ".set") aliases.emplace_back(first, second);
      } else if (!starts_with(section->name, ".debug")) {
        // Functions may share their table of exceptions, which names their labels.
        const bool shared = starts_with(section->name, ".gcc_except_table");
        for_each_name(row, [&](Text name) {
          if (!shared || !starts_with(name, ".L")) section->uses.push_back({name, file, line});
        });
      }
      row.section = section;
      rows_.push_back(row);
    }
    for (const auto& [alias, name] : aliases) symbols[alias].section = section_of(name);
  }

  [[nodiscard]] Section* section_of(Text name) const {
    const auto found = symbols.find(name);
    return found != symbols.end() ? found->second.section : nullptr;
  }

  // A section that is not kept leaves only its labels, for the debugging data, unless the name of
  // one is `taken` by another side.
  [[nodiscard]] std::string write(const std::function<std::string(Text)>& rename,
                                  const std::function<bool(Text)>& taken,
                                  const std::string& group_suffix) const {
    std::string out;
    std::map<const Section*, std::string> closings;
    for (const Row& row : rows_) {
      const Section& section = *row.section;
      if (describes_symbol(row)) {
        const Section* const own = section_of(row.operands.substr(0, row.operands.find(',')));
        if (own == nullptr || own->kept) write_renamed(row, rename, out);
      } else if (row.word == ".section" || among(row.word, {".text", ".data", ".bss"})) {
        if (!section.closing.empty()) closings[&section] = header(row, group_suffix);
        out += section.kept                ? header(row, group_suffix)
               : section.is_thread_local() ? "\t.section\t.tbss.unused,\"awT\",@nobits\n"
                                           : "\t.section\t.text.unused,\"ax\"\n";
      } else if (row.is_label()) {
        const bool owns = section.kept && row.label() == section.owner;
        if (owns) out += section.opening;
        if (section.kept || !taken(row.label())) out += rename(row.label()) + ":\n";
        if (owns) out += section.first_bytes;
      } else if (row.word == ".file" ||
                 (section.kept && (row.word != ".align" || section.opening.empty()))) {
        write_renamed(row, rename, out);
      }
    }
    for (const auto& [section, line] : closings) out += line + section->closing;
    return out;
  }

  std::map<Text, Section> sections;
  std::unordered_map<Text, Symbol> symbols;
  std::map<int, std::string> files;

 private:
  struct Row {
    Text whole, word, operands;
    const Section* section = nullptr;

    // One that is a number names no symbol, and may come many times.
    [[nodiscard]] bool is_label() const {
      return !word.empty() && word.back() == ':' && !is_digit(word[0]);
    }
    [[nodiscard]] Text label() const { return word.substr(0, word.size() - 1); }
  };

  static Row split(Text whole) {
    const auto blank = [&](std::size_t at) { return whole[at] == ' ' || whole[at] == '\t'; };
    std::size_t start = 0;
    while (start < whole.size() && blank(start)) ++start;
    std::size_t end = start;
    while (end < whole.size() && !blank(end)) ++end;
    return {whole, whole.substr(start, end - start), whole.substr(std::min(end + 1, whole.size()))};
  }

  static unsigned long alignment_in(Text operand) {
    const unsigned long number = std::strtoul(operand.data(), nullptr, 10);
#ifdef __x86_64__
    return number;
#else
    return 1UL << number;
#endif
  }

  static bool describes_symbol(const Row& row) {
    return starts_with(row.word, ".") && among(row.word, {".globl", ".global", ".weak", ".hidden",
                                                          ".protected", ".type", ".size", ".set"});
  }

  static void describe(Symbol& symbol, Text directive, Text detail) {
    symbol.global |= among(directive, {".globl", ".global", ".weak"});
    symbol.weak |= directive == ".weak";
    symbol.object |= directive == ".type" && contains(detail, "object");
    if (directive == ".size") symbol.bytes = std::strtoul(detail.data(), nullptr, 10);
  }

  // What follows % or @ is a register or a kind of relocation.
  template <typename Visit>
  static void for_each_name(const Row& row, Visit visit) {
    const Text text = row.operands;
    if (starts_with_any(row.word, {".str", ".asci", ".file", ".loc", ".ident", "#"})) return;
    for (std::size_t at = 0, end = 0; at < text.size(); at = end + 1) {
      if (text[at] == '$') ++at;
      for (end = at; end < text.size() && (in_word(text[end]) || text[end] == '.');) ++end;
      const bool marked = at > 0 && (text[at - 1] == '%' || text[at - 1] == '@');
      if (end > at && !marked && !is_digit(text[at])) visit(text.substr(at, end - at));
    }
  }

  static void write_renamed(const Row& row, const std::function<std::string(Text)>& rename,
                            std::string& out) {
    const char* copied = row.whole.data();
    for_each_name(row, [&](Text name) {
      if (starts_with(name, ".L")) return;
      out.append(copied, name.data()).append(rename(name));
      copied = name.end();
    });
    out.append(copied, row.whole.end()) += '\n';
  }

  // The linker keeps one copy of each group, so each side's groups need names of their own.
  static std::string header(const Row& row, const std::string& group_suffix) {
    std::string line(row.whole);
    const std::size_t end = line.rfind(",comdat");
    if (end != nowhere) line.insert(end, group_suffix);
    if (row.section->new_name.empty()) return line + "\n";
    const std::string start = "\t.section\t" + row.section->new_name;
    if (end == nowhere) return start + ",\"aw\",@progbits\n";
    return start + ",\"awG\",@progbits" + line.substr(line.rfind(',', end - 1)) + "\n";
  }

  Section& enter(Text name) {
    return sections.try_emplace(name, Section{name, {}}).first->second;
  }

  std::string text_;
  std::vector<Row> rows_;
};

// Keeps only what the roots can reach.
inline void keep_reachable(Assembly& assembly, std::vector<Section*> roots) {
  for (auto& [name, section] : assembly.sections) {
    section.kept = name == ".text" || starts_with_any(name, {".debug", ".note"});
  }
  while (!roots.empty()) {
    Section* const section = roots.back();
    roots.pop_back();
    if (section == nullptr || std::exchange(section->kept, true)) continue;
    for (const Use& use : section->uses) roots.push_back(assembly.section_of(use.name));
  }
}

}  // namespace rewriter
