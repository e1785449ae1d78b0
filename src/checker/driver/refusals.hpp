// Names what is out of scope, when a build fails for want of it. refusals.txt has the list.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <optional>
#include <string>

#include "../lower/lower.hpp"
#include "system.hpp"

namespace driver {

using llvm::StringRef;
using lower::Remark;

inline bool matches(StringRef pattern, StringRef text,
                    llvm::SmallVectorImpl<StringRef>* groups = nullptr) {
  return llvm::Regex(pattern).match(text, groups);
}

// Empty if the text names nothing that is out of scope.
inline std::string feature_in(StringRef text) {
  const std::string list = read_file(tools() / "checker/driver/refusals.txt");
  for (const StringRef line : llvm::split(list, '\n')) {
    const auto [feature, pattern] = line.split(": ");
    llvm::SmallVector<StringRef> groups;
    if (line.starts_with("#") || pattern.empty() || !matches(pattern, text, &groups)) continue;
    const auto [before, after] = feature.split("\\1");
    return (before + (before == feature ? "" : groups[1]) + after).str();
  }
  return "";
}

// An error inside the checker's headers is placed at the line that includes them.
inline std::optional<Remark> first_error_in(StringRef log) {
  Remark included{};
  llvm::SmallVector<StringRef> parts;
  for (const StringRef line : llvm::split(log, '\n')) {
    const bool is_error = matches("^(.+):([0-9]+):[0-9]+: ((fatal )?error: .*)", line, &parts);
    if (!is_error && !matches("^In file included from (.+):([0-9]+):$", line, &parts)) continue;
    if (!parts[1].starts_with(tools().string()))
      included = {parts[1].str(), unsigned(std::stoul(parts[2].str())), ""};
    if (is_error) return Remark{included.file, included.line, parts[3].split(';').first.str()};
  }
  return std::nullopt;
}

inline std::string text_of(const Remark& remark, const char* rank) {
  return remark.file + ":" + std::to_string(remark.line) + ": " + rank + remark.text + "\n";
}

inline std::string refusal_of(const Remark& feature) {
  return text_of(feature, "error: the checker cannot model ");
}

// Clang's own messages, unless the first is about something that is out of scope.
inline std::string explained(const std::string& log) {
  std::optional<Remark> error = first_error_in(log);
  const std::string feature = error ? feature_in(error->text) : "";
  if (feature.empty()) return log;
  llvm::SmallVector<StringRef> header;
  const std::string message = error->text;
  error->text = matches("^fatal error: '([^']+)'", message, &header)
                    ? feature + " (<" + header[1].str() + ">)"
                    : feature;
  return refusal_of(*error);
}

}  // namespace driver
