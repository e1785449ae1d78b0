// Preprocessed C++ as a list of the user's tokens, with edits that keep every line where it is.
#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "text.hpp"

namespace rewriter {

using Index = std::size_t;

struct Token {
  Text text;
  const std::string* file;
  long line;
  Index partner;  // Of a bracket; any other token is its own.
  std::string before = {}, after = {};
  std::string replacement = std::string(text);
};

class Tokens {
 public:
  explicit Tokens(std::string source) : source_(std::move(source)), pieces_(pieces_of(source_)) {
    // A system header is left alone, unless it holds device code.
    for (const Piece& piece : pieces_) {
      if (!piece.system || holds_device_code(piece)) files_.insert(piece.place.file);
    }
    tokens_.push_back({Text(source_).substr(0, 0), nullptr, 0, 0});
    for (const Piece& piece : pieces_) {
      if (files_.count(piece.place.file) > 0) scan(piece);
    }
    tokens_.push_back({Text(source_).substr(source_.size()), nullptr, 0, size()});
    pair_brackets();
  }

  // The first and last tokens are empty, and stand for all that lies beyond them.
  Token& operator[](Index i) { return tokens_[std::min(i, size() - 1)]; }
  [[nodiscard]] Index size() const { return tokens_.size(); }
  [[nodiscard]] Text text(Index i) const { return i < size() ? tokens_[i].text : ""; }
  [[nodiscard]] Index partner(Index i) const { return i < size() ? tokens_[i].partner : i; }
  [[nodiscard]] Place place(Index i) const { return {*tokens_[i].file, tokens_[i].line}; }
  [[nodiscard]] const std::set<std::string>& files() const { return files_; }

  [[nodiscard, gnu::noinline]] bool is(Index i, const char* word) const { return text(i) == word; }
  [[nodiscard, gnu::noinline]] bool is(Index i, std::initializer_list<const char*> words) const {
    const Text own = text(i);
    return std::any_of(words.begin(), words.end(), [&](const char* word) { return own == word; });
  }
  [[nodiscard]] bool is_word(Index i) const {
    return !text(i).empty() && in_word(text(i).back()) && !is_digit(text(i)[0]);
  }
  [[nodiscard]] bool any(Index first, Index last, std::initializer_list<const char*> words) const {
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
      if (i > first && text(i - 1).end() != text(i).begin()) all += ' ';
      all += text(i);
    }
    return all;
  }

  // Removes the tokens with all their edits.
  void erase(Index first, Index last) {
    for (Index i = first; i <= last; ++i) (*this)[i].before = (*this)[i].after = "";
    for (Index i = first; i <= last; ++i) (*this)[i].replacement.clear();
  }

  [[nodiscard]] std::string edited() const {
    std::string result;
    const char* copied = source_.data();
    for (const Token& token : tokens_) {
      result.append(copied, token.text.data()).append(token.before).append(token.replacement);
      result.append(token.after);
      copied = token.text.end();
    }
    return result;
  }

 private:
  static bool holds_device_code(const Piece& piece) {
    const Words signs{"__global__", "__device__", "__host__", "__hip_cpu_launch", "<<<"};
    return !contains(piece.place.file, "/c++/") &&
           std::any_of(signs.begin(), signs.end(), [&](Text s) { return contains(piece.text, s); });
  }

  void scan(const Piece& piece) {
    long line = piece.place.line;
    const std::size_t first = piece.text.data() - source_.data();
    for (std::size_t at = first, end = 0; at < first + piece.text.size(); at = end) {
      const char c = source_[at];
      end = at + 1;
      if (c == '#' && source_[at - 1] == '\n') {
        end = std::min(source_.find('\n', at), source_.size());
        // A marker may come between this pragma and its loop.
        if (contains(Text(source_).substr(at, end - at), "unroll")) {
          std::fill(&source_[at], &source_[end], ' ');
        }
      } else if (c == '\n') {
        ++line;
      } else if (static_cast<unsigned char>(c) > ' ') {
        end = end_of_token(at);
        const Text text = Text(source_).substr(at, end - at);
        tokens_.push_back({text, &piece.place.file, line, size()});
        line += std::count(text.begin(), text.end(), '\n');
      }
    }
  }

  // < and > are always single tokens, since they pair up in templates and launches.
  [[nodiscard]] std::size_t end_of_token(std::size_t start) const {
    const std::string& s = source_;
    std::size_t at = start;
    const bool number = is_digit(s[at]);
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
    if (Text(s).substr(at, 3) == "...") return at + 3;
    const bool pair =
        among(Text(s).substr(at, 2), {"::", "->", "++", "--", "&&", "||", "==", "!=", "<=", ">=",
                                      "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^="});
    return at + (pair ? 2 : 1);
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
  std::vector<Piece> pieces_;
  std::set<std::string> files_;
  std::vector<Token> tokens_;
};

}  // namespace rewriter
