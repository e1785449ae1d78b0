// Some editors write a launch as `<< <...>> >`. nvcc takes that and Clang does not, so each of the
// user's files gets its signs moved together before Clang reads it. No column changes.
#pragma once

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <string>

namespace lower::source {

using namespace clang;

inline void join_chevrons(FileEntryRef file, SourceManager& sources, const LangOptions& language) {
  const std::optional<llvm::MemoryBufferRef> saved = sources.getMemoryBufferForFileOrNone(file);
  if (!saved || (!saved->getBuffer().contains("<< ") && !saved->getBuffer().contains(">> ")))
    return;
  const StringRef original = saved->getBuffer();
  std::string text = original.str();
  Lexer lexer(SourceLocation(), language, original.begin(), original.begin(), original.end());
  bool in_launch = false;
  Token earlier{}, previous{}, token{};
  for (std::size_t previous_end = 0; token.isNot(tok::eof) || previous_end == 0;
       earlier = previous, previous = token) {
    lexer.LexFromRawLexer(token);
    const std::size_t end = lexer.getCurrentBufferOffset();
    const bool names_operator =
        earlier.is(tok::raw_identifier) && earlier.getRawIdentifier() == "operator";
    const bool opens = previous.is(tok::lessless) && token.is(tok::less) && !names_operator;
    const bool closes = in_launch && previous.is(tok::greatergreater) && token.is(tok::greater);
    if ((opens || closes) && !token.isAtStartOfLine())
      std::rotate(&text[previous_end], &text[end - 1], &text[end]);
    in_launch = opens || token.is(tok::lesslessless) || (in_launch && token.isNot(tok::semi));
    previous_end = end;
  }
  if (text != original)
    sources.overrideFileContents(file, llvm::MemoryBuffer::getMemBufferCopy(text, file.getName()));
}

}  // namespace lower::source
