// Cuts the text of an asm statement into PTX's instructions and their operands.
#pragma once

#include <llvm/ADT/StringExtras.h>

#include <string>
#include <vector>

namespace lower::ptx {

using llvm::StringRef;

// The instruction at hand is not modelled, or is not PTX at all.
struct Unmodelled {};

struct Term {
  enum class Kind { word, sum, vector, pair, address };  // a, a + b, {a, b}, a|b and [a, b].
  Kind kind = Kind::word;
  std::string word;
  char sign = '+';  // Or - or !.
  std::vector<Term> items = {};
};

struct Statement {
  enum class Kind { instruction, label, open, close };
  Kind kind;
  std::string name;  // With its modifiers, as in ld.global.u32.
  std::vector<Term> guard = {}, operands = {};
};

class Parser {
 public:
  explicit Parser(StringRef text) : rest_(text) {}

  std::vector<Statement> statements() {
    std::vector<Statement> all;
    while (!at_end()) {
      if (!takes(";")) all.push_back(statement());
    }
    return all;
  }

 private:
  bool at_end() {
    for (;;) {
      rest_ = rest_.ltrim();
      if (!rest_.starts_with("//") && !rest_.starts_with("/*")) return rest_.empty();
      rest_ = rest_.split(rest_[1] == '/' ? "\n" : "*/").second;
    }
  }
  bool takes(StringRef sign) { return !at_end() && rest_.consume_front(sign); }
  void require(StringRef sign) {
    if (!takes(sign)) throw Unmodelled{};
  }

  // Clang has turned %0 into $0, and %= into ${:uid}.
  std::string word() {
    std::string found;
    for (at_end(); !rest_.empty();) {
      if (rest_.consume_front("${:uid}")) continue;
      const std::size_t length = rest_.starts_with("::") ? 2
                                 : llvm::isAlnum(rest_[0]) || StringRef("_$%.").contains(rest_[0])
                                     ? 1
                                     : 0;
      if (length == 0) break;
      found += rest_.take_front(length);
      rest_ = rest_.drop_front(length);
    }
    if (found.empty()) throw Unmodelled{};
    return found;
  }

  Statement statement() {
    if (takes("{")) return {Statement::Kind::open, ""};
    if (takes("}")) return {Statement::Kind::close, ""};
    Statement made{Statement::Kind::instruction, ""};
    if (takes("@")) made.guard = {atom()};
    made.name = word();
    if (takes(":")) return {Statement::Kind::label, made.name};
    while (!at_end() && rest_[0] == '.') made.name += word();
    if (!takes(";")) made.operands = terms_until(";");
    return made;
  }

  std::vector<Term> terms_until(StringRef end) {
    std::vector<Term> terms{term()};
    while (takes(",")) terms.push_back(term());
    require(end);
    return terms;
  }

  Term term() {
    if (takes("{")) return {Term::Kind::vector, "", '+', terms_until("}")};
    if (takes("[")) return {Term::Kind::address, "", '+', terms_until("]")};
    Term first = atom();
    if (takes("|")) return {Term::Kind::pair, "", '+', {first, atom()}};
    if (takes("<")) first.items = terms_until(">");  // It declares so many registers.
    while (takes("+") || rest_.starts_with("-"))
      first = {Term::Kind::sum, "", '+', {first, atom()}};
    return first;
  }

  Term atom() {
    const char sign = takes("-") ? '-' : takes("!") ? '!' : '+';
    return {Term::Kind::word, word(), sign};
  }

  StringRef rest_;
};

}  // namespace lower::ptx
