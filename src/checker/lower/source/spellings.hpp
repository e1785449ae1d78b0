// Spellings that nvcc takes and Clang does not: a launch as `<< <...>> >`, which some editors
// write, a launch's size in bare braces, and `alignas` after `__shared__`. They are changed before
// Clang reads a user's file.
#pragma once

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <string>
#include <vector>

namespace lower::source {

using namespace clang;

inline bool is_word(const Token& token, std::initializer_list<StringRef> words) {
  return token.is(tok::raw_identifier) && llvm::is_contained(words, token.getRawIdentifier());
}

// No line changes its number.
inline std::string respelled(StringRef original, const LangOptions& language) {
  std::string text = original.str();
  Lexer lexer(SourceLocation(), language, original.begin(), original.begin(), original.end());
  bool in_launch = false, after_space = false;
  int depth = 0;  // Of brackets, within a launch's configuration.
  std::vector<std::size_t> bare_braces;
  Token earlier{}, previous{}, token{};
  std::size_t previous_end = 0;
  for (bool last = false; !last; earlier = previous, previous = token) {
    last = lexer.LexFromRawLexer(token);
    const std::size_t end = lexer.getCurrentBufferOffset();
    const bool opens =
        previous.is(tok::lessless) && token.is(tok::less) && !is_word(earlier, {"operator"});
    const bool closes = in_launch && previous.is(tok::greatergreater) && token.is(tok::greater);
    if ((opens || closes) && !token.isAtStartOfLine())
      std::rotate(&text[previous_end], &text[end - 1], &text[end]);
    if (in_launch && depth == 0 && token.is(tok::l_brace) &&
        previous.isOneOf(tok::lesslessless, tok::less, tok::comma))
      bare_braces.push_back(end - token.getLength());
    in_launch = opens || token.is(tok::lesslessless) || (in_launch && token.isNot(tok::semi));
    depth += int(token.isOneOf(tok::l_paren, tok::l_brace, tok::l_square)) -
             int(token.isOneOf(tok::r_paren, tok::r_brace, tok::r_square));
    if (opens || token.is(tok::lesslessless)) depth = 0;
    if (after_space && is_word(token, {"alignas"}))
      text.replace(end - token.getLength(), token.getLength(), "_ALIGNS");
    after_space = is_word(token, {"__shared__", "__constant__", "__device__", "__managed__"}) ||
                  (after_space && is_word(token, {"static", "extern", "volatile", "const"}));
    previous_end = end;
  }
  for (const std::size_t at : llvm::reverse(bare_braces)) text.insert(at, "dim3");
  return text;
}

inline void respell(FileEntryRef file, SourceManager& sources, const LangOptions& language) {
  const std::optional<llvm::MemoryBufferRef> saved = sources.getMemoryBufferForFileOrNone(file);
  if (!saved) return;
  const std::string text = respelled(saved->getBuffer(), language);
  if (text != saved->getBuffer())
    sources.overrideFileContents(file, llvm::MemoryBuffer::getMemBufferCopy(text, file.getName()));
}

}  // namespace lower::source
