// The fenced blocks of a page of the docs, each with the comment on the line before it.
#pragma once

#include <string>
#include <vector>

#include "shell.hpp"

struct Block {
  std::string place, comment, language, text;

  // What the comment says after `marker`, or nothing.
  [[nodiscard]] std::string source(const std::string& marker) const {
    if (comment.rfind(marker, 0) != 0) return "";
    return comment.substr(marker.size(), comment.rfind(" -->") - marker.size());
  }
};

inline std::vector<Block> blocks_of(const fs::path& page) {
  std::vector<Block> found;
  const std::vector<std::string> lines = lines_of(read_file(page));
  for (std::size_t i = 1; i < lines.size(); ++i) {
    if (lines[i].rfind("```", 0) != 0) continue;
    Block block{page.string() + ":" + std::to_string(i + 1), lines[i - 1], lines[i].substr(3), ""};
    while (lines.at(++i) != "```") block.text += lines[i] + "\n";
    found.push_back(block);
  }
  return found;
}
