// Small tools for text, and the pieces into which line markers cut a preprocessed file.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rewriter {

using Text = std::string_view;
using Words = std::initializer_list<Text>;
inline constexpr std::size_t nowhere = Text::npos;

inline bool starts_with(Text text, Text start) {
  return text.substr(0, start.size()) == start;
}
inline bool contains(Text text, Text part) {
  return text.find(part) != nowhere;
}
inline bool among(Text text, Words words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}
inline bool starts_with_any(Text text, Words starts) {
  return std::any_of(starts.begin(), starts.end(), [&](Text s) { return starts_with(text, s); });
}

inline bool is_digit(char c) {
  return c >= '0' && c <= '9';
}
inline bool in_word(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || is_digit(c) || c == '_' || c == '$' ||
         (c & 0x80) != 0;
}

inline std::string read_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

// A string as both C++ and the assembler spell it.
inline std::string literal(Text text) {
  std::string spelled = "\"";
  for (const unsigned char c : text) {
    if (c >= ' ' && c < 0x7F && c != '"' && c != '\\') {
      spelled += static_cast<char>(c);
    } else {
      spelled += {'\\', char('0' + (c >> 6)), char('0' + (c >> 3 & 7)), char('0' + (c & 7))};
    }
  }
  return spelled + '"';
}

// The string between the outermost quotes of a line that g++ wrote.
inline std::string string_in(Text line) {
  std::string text;
  for (std::size_t at = line.find('"') + 1; at < line.rfind('"'); ++at) {
    if (line[at] != '\\') {
      text += line[at];
    } else if (is_digit(line[++at])) {
      text += static_cast<char>(std::stoi(std::string(line.substr(at, 3)), nullptr, 8));
      at += 2;
    } else {
      text += line[at] == 'n' ? '\n' : line[at] == 't' ? '\t' : line[at];
    }
  }
  return text;
}

struct Place {
  std::string file;
  long line = 0;

  [[nodiscard]] std::string text() const { return file + ":" + std::to_string(line); }
};

[[noreturn]] inline void refuse(const Place& place, const std::string& why) {
  throw std::runtime_error(place.text() + ": error: " + why);
}

// What follows one marker: # LINE "FILE" FLAGS, where the flag 3 marks a system header.
struct Piece {
  Place place;
  bool system;
  Text text;
};

inline std::vector<Piece> pieces_of(Text source) {
  std::vector<Piece> pieces;
  for (std::size_t at = 0; at < source.size();) {
    const std::size_t start = std::min(source.find('\n', at), source.size() - 1) + 1;
    const std::size_t end = std::min(source.find("\n# ", start - 1), source.size() - 1) + 1;
    const Text marker = source.substr(at, start - at);
    pieces.push_back({{string_in(marker), std::atol(&marker[1])},
                      marker.find('3', marker.rfind('"')) != nowhere,
                      source.substr(start, end - start)});
    at = end;
  }
  return pieces;
}

}  // namespace rewriter
