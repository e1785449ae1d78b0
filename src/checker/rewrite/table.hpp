// Writes the kernelcheck::Unit of a file, as assembly, since only there do its parts have names.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "text.hpp"

namespace rewriter {

class Table {
 public:
  // The name of a string that a row can point to.
  std::string text(Text value) {
    std::string label = ".Lkernelcheck_text" + std::to_string(texts_.size());
    texts_ += label + ":\n\t.string " + literal(value) + "\n";
    return label;
  }

  void add(const std::string& list, const std::vector<std::string>& row) {
    for (const std::string& field : row) lists_[list] += "\t.quad " + field + "\n";
  }

  // `lists` are in the order of Unit's members, and each becomes its beginning and its end.
  std::string write(Words lists) {
    std::string rows;
    for (const Text list : lists) {
      const std::string label = ".Lkernelcheck_" + std::string(list);
      rows += label + ":\n" + lists_[std::string(list)] + label + "_end:\n";
      add("unit", {label, label + "_end"});
    }
    return "\t.section .data.kernelcheck_unit,\"aw\"\n\t.balign 8\nkernelcheck_unit:\n" +
           lists_["unit"] + rows + texts_;
  }

 private:
  std::map<std::string, std::string> lists_;
  std::string texts_;
};

}  // namespace rewriter
