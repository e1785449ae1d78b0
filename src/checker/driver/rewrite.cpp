// Filters preprocessed C++: turns kernel<<<...>>> into a call that g++ accepts, keeping every line
// where it is, and refuses inline assembly.
#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

bool in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::size_t end_of_word(const std::string& text, std::size_t at) {
  const bool number = std::isdigit(static_cast<unsigned char>(text[at])) != 0;
  while (in_word(text[at]) || (number && text[at] == '\'')) ++at;
  return at;
}

std::size_t end_of_literal(const std::string& text, std::size_t quote) {
  if (text[quote] == '"' && text[quote - 1] == 'R') {
    const std::string closing =
        ")" + text.substr(quote + 1, text.find('(', quote) - quote - 1) + '"';
    return text.find(closing, quote) + closing.size();
  }
  std::size_t at = quote + 1;
  while (at < text.size() && text[at] != text[quote]) at += text[at] == '\\' ? 2 : 1;
  return std::min(at + 1, text.size());
}

// `marker` is the last line of the form: # 12 "file" flags. Flag 3 means a system header.
void refuse_assembly(const std::string& marker, long lines_since) {
  const std::size_t open = marker.find('"');
  const std::size_t close = marker.rfind('"');
  if (marker.find('3', close) != std::string::npos) return;
  std::fprintf(stderr, "%s:%ld: error: the checker cannot model inline assembly\n",
               marker.substr(open + 1, close - open - 1).c_str(),
               std::stol(marker.substr(1)) + lines_since - 1);
  std::exit(1);
}

// The text with its literals and directives blanked, so that only code is searched.
std::string code_of(const std::string& text) {
  std::string code = text;
  std::size_t marker = 0;
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    end = at + 1;
    if (in_word(text[at])) {
      end = end_of_word(text, at);
      const std::string word = text.substr(at, end - at);
      if (word == "asm" || word == "__asm" || word == "__asm__") {
        refuse_assembly(text.substr(marker, text.find('\n', marker) - marker),
                        std::count(&text[marker], &text[at], '\n'));
      }
    } else if (text[at] == '#' || text[at] == '"' || text[at] == '\'') {
      if (text.compare(at, 2, "# ") == 0) marker = at;
      end = text[at] == '#' ? text.find('\n', at) : end_of_literal(text, at);
      code.replace(at, end - at, end - at, ' ');
    }
  }
  return code;
}

std::size_t skip_space_before(const std::string& code, std::size_t at) {
  return code.find_last_not_of(" \t\r\n", at - 1) + 1;
}

// Where the group that ends at `at` opens. Inside ( ) or [ ], < and > are no brackets.
std::size_t start_of_group(const std::string& code, std::size_t at) {
  const char closing = code[--at];
  const char opening = closing == '>' ? '<' : closing == ')' ? '(' : '[';
  while (at > 0 && code[at - 1] != opening) {
    const char c = code[at - 1];
    at = c == ')' || c == ']' || c == closing ? start_of_group(code, at) : at - 1;
  }
  return at > 0 ? at - 1 : 0;
}

// Walks back over a name such as ns::kernel<float>, (*pointer) or table[i].kernel.
std::size_t start_of_kernel(const std::string& code, std::size_t at) {
  at = skip_space_before(code, at);
  if (code[at - 1] == ')') return start_of_group(code, at);
  if (code[at - 1] == '>' || code[at - 1] == ']') {
    return start_of_kernel(code, start_of_group(code, at));
  }
  while (in_word(code[at - 1])) --at;
  const std::size_t before = skip_space_before(code, at);
  if (code[before - 1] == '.') return start_of_kernel(code, before - 1);
  const std::string joint = code.substr(before - 2, 2);
  if (joint != "::" && joint != "->") return at;
  const bool global = joint == "::" && !in_word(code[before - 3]) && code[before - 3] != '>';
  return global ? before - 2 : start_of_kernel(code, before - 2);
}

std::size_t closing_chevrons(const std::string& code, std::size_t at) {
  for (int depth = 0; at < code.size(); ++at) {
    if (code[at] == '(') ++depth;
    if (code[at] == ')') --depth;
    if (depth == 0 && code.compare(at, 3, ">>>") == 0 && code[at + 3] != '>') return at;
  }
  return std::string::npos;
}

// g++ takes no alignas after `__shared__`, whose own alignment is far wider anyway.
void drop_alignas_after_shared(const std::string& code, std::string& text) {
  const std::string shared = "(65536))) thread_local alignas";
  for (std::size_t at = 0; (at = code.find(shared, at)) != std::string::npos;) {
    at += shared.rfind(' ');
    for (int depth = 0; at < code.size(); ++at) {
      if (code[at] != '\n') text[at] = ' ';
      if (code[at] == '(') ++depth;
      if (code[at] == ')' && --depth == 0) break;
    }
  }
}

}  // namespace

int main() {
  std::string text;
  for (int c = 0; (c = std::getchar()) != EOF;) text += static_cast<char>(c);
  const std::string code = code_of(text);
  drop_alignas_after_shared(code, text);

  // From the end, so that the positions still to come stay valid.
  for (std::size_t open = code.size(); (open = code.rfind("<<<", open - 1)) != std::string::npos;) {
    const std::size_t close = closing_chevrons(code, open);
    const std::size_t kernel = start_of_kernel(code, open);
    if (close == std::string::npos || code.compare(kernel, 9, "operator<") == 0) continue;
    text.replace(close, 3, ")");
    text.replace(open, 3, ").configure(");
    text.insert(kernel, "HIP_CPU_KERNEL(");
  }
  return std::fputs(text.c_str(), stdout) == EOF ? 1 : 0;
}
