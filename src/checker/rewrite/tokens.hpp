// Preprocessed C++ as a list of the user's tokens, with edits that keep every line where it is.
#pragma once

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rewriter {

using Index = std::size_t;

struct Token {
  std::string_view text;
  std::string_view file;  // As its line marker quotes it.
  long line;
  Index partner;  // Of a bracket; any other token is its own.
  std::string before, after;
  std::string replacement = std::string(text);
};

inline bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$' ||
         (c & 0x80) != 0;
}

class Tokens {
 public:
  explicit Tokens(std::string source) : source_(std::move(source)) {
    tokens_.push_back({std::string_view(source_).substr(0, 0), "", 0, 0, "", ""});
    scan();
    tokens_.push_back({std::string_view(source_).substr(source_.size()), "", 0, size(), "", ""});
    pair_brackets();
  }

  // The first and last tokens are empty, and stand for all that lies beyond them.
  Token& operator[](Index i) { return tokens_[std::min(i, size() - 1)]; }
  [[nodiscard]] Index size() const { return tokens_.size(); }
  [[nodiscard]] std::string_view text(Index i) const { return i < size() ? tokens_[i].text : ""; }
  [[nodiscard]] Index partner(Index i) const { return i < size() ? tokens_[i].partner : i; }

  [[nodiscard]] bool is(Index i, std::string_view word) const { return text(i) == word; }
  [[nodiscard]] bool is(Index i, std::initializer_list<std::string_view> words) const {
    return std::find(words.begin(), words.end(), text(i)) != words.end();
  }
  [[nodiscard]] bool is_word(Index i) const {
    return !text(i).empty() && in_word(text(i).back()) && std::isdigit(text(i)[0]) == 0;
  }
  [[nodiscard]] bool any(Index first, Index last,
                         std::initializer_list<std::string_view> words) const {
    while (first <= last && !is(first, words)) ++first;
    return first <= last;
  }
  // The token after this one, or after the group that this one opens.
  [[nodiscard]] Index next(Index i) const { return std::max(i, partner(i)) + 1; }
  [[nodiscard]] Index previous(Index i) const { return std::min(i, partner(i)) - 1; }

  // On one line, with a space only where the source has some.
  [[nodiscard]] std::string spelled(Index first, Index last) const {
    std::string all;
    for (Index i = first; i <= last; ++i) {
      if (i > first && text(i - 1).data() + text(i - 1).size() != text(i).data()) all += ' ';
      all += text(i);
    }
    return all;
  }

  void erase(Index first, Index last) {
    for (Index i = first; i <= last; ++i) (*this)[i].replacement.clear();
  }

  [[noreturn]] void refuse(Index i, const std::string& feature) const {
    std::string file;
    for (auto c = tokens_[i].file.begin(); c != tokens_[i].file.end(); ++c) {
      file += *c == '\\' ? *++c : *c;
    }
    throw std::runtime_error(file + ":" + std::to_string(tokens_[i].line) +
                             ": error: the checker cannot model " + feature);
  }

  [[nodiscard]] std::string edited() const {
    std::string result;
    const char* copied = source_.data();
    for (const Token& token : tokens_) {
      result.append(copied, token.text.data()) += token.before + token.replacement + token.after;
      copied = token.text.data() + token.text.size();
    }
    return result;
  }

 private:
  void scan() {
    std::string_view file;
    long line = 1;
    bool users = true;
    for (std::size_t at = 0, end = 0; at < source_.size(); at = end) {
      const char c = source_[at];
      end = at + 1;
      if (c == '#' && (at == 0 || source_[at - 1] == '\n')) {
        end = std::min(source_.find('\n', at), source_.size());
        const std::string_view directive = std::string_view(source_).substr(at, end - at);
        if (directive.substr(0, 2) == "# ") {  // # 12 "file" flags, where 3 is a system header.
          const std::size_t open = directive.find('"');
          const std::size_t close = directive.rfind('"');
          file = directive.substr(open + 1, close - open - 1);
          line = std::atol(&source_[at + 1]) - 1;
          users = directive.find('3', close) == std::string_view::npos;
        } else if (users && directive.find("unroll") != std::string_view::npos) {
          source_.replace(at, end - at, end - at, ' ');  // No loop will follow it directly.
        }
      } else if (c == '\n') {
        ++line;
      } else if (!users) {
        end = std::min(source_.find('\n', at), source_.size());
      } else if (std::isspace(static_cast<unsigned char>(c)) == 0) {
        end = end_of_token(at);
        const std::string_view text = std::string_view(source_).substr(at, end - at);
        tokens_.push_back({text, file, line, size(), "", ""});
        line += std::count(text.begin(), text.end(), '\n');
      }
    }
  }

  // < and > are always single tokens, since they pair up in templates and launches.
  [[nodiscard]] std::size_t end_of_token(std::size_t start) const {
    const std::string& s = source_;
    std::size_t at = start;
    const bool number = std::isdigit(static_cast<unsigned char>(s[at])) != 0;
    while (in_word(s[at]) || (number && (s[at] == '\'' || s[at] == '.'))) ++at;
    if (s[at] == '"' && at > start && s[at - 1] == 'R') {
      const std::string closing = ")" + s.substr(at + 1, s.find('(', at) - at - 1) + '"';
      return std::min(s.find(closing, at), s.size() - closing.size()) + closing.size();
    }
    if (at > start) return at;
    if (const char quote = s[at]; quote == '"' || quote == '\'') {
      for (++at; at < s.size() && s[at] != quote && s[at] != '\n';) at += s[at] == '\\' ? 2 : 1;
      return std::min(at + 1, s.size());
    }
    for (const char* pair : {"::", "->", "++", "--", "&&", "||", "==", "!=", "<=", ">=", "+=", "-=",
                             "*=", "/=", "%=", "&=", "|=", "^="}) {
      if (s.compare(at, 2, pair) == 0) return at + 2;
    }
    return at + 1;
  }

  void pair_brackets() {
    std::vector<Index> open;
    for (Index i = 0; i < size(); ++i) {
      if (is(i, {"(", "[", "{"})) open.push_back(i);
      if (!is(i, {")", "]", "}"}) || open.empty()) continue;
      tokens_[i].partner = open.back();
      tokens_[open.back()].partner = i;
      open.pop_back();
    }
  }

  std::string source_;
  std::vector<Token> tokens_;
};

}  // namespace rewriter
