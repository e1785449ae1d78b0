// Walks the statements of a device function, and marks its loops and variables. No mark is an
// object with a lifetime, so jumps and constant expressions stay valid.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "functions.hpp"
#include "locals.hpp"

namespace rewriter {

class Statements {
 public:
  Statements(Tokens& tokens, const Function& function)
      : t(tokens),
        may_be_constant_(function.constant ||
                         (function.lambda &&
                          !t.any(function.open, t.partner(function.open), {"goto", "switch"}))),
        function_(function) {}

  void mark() {
    mark_parameters(t, function_.parameters, function_.open);
    block(function_.open);
  }

 private:
  // Each of these returns the last token of what it has marked.
  Index block(Index open) {
    std::string again;
    std::vector<std::pair<Index, Index>>
        jumps;  // Loops made with goto: the label, and the last one.
    for (Index i = open + 1; i < t.partner(open);) {
      const Index last_goto = last_jump_to(i, t.partner(open));
      const Index end = statement(i, &again);
      if (last_goto != 0) {
        t[end].after += call("round_begins", i);
        jumps.emplace_back(i, last_goto);
        ++depth_;
      }
      for (; !jumps.empty() && jumps.back().second <= end; jumps.pop_back()) {
        --depth_;
        t[end].after += call("loop_left", jumps.back().first);
      }
      i = std::max(i, end) + 1;
    }
    return t.partner(open);
  }

  // The last goto that jumps back to the label at `start`, or 0.
  [[nodiscard]] Index last_jump_to(Index start, Index end) const {
    if (!t.is_word(start) || !t.is(start + 1, ":")) return 0;
    while (end > start && !(t.is(end - 1, "goto") && t.text(end) == t.text(start))) --end;
    return end > start ? end : 0;
  }

  // `again` belongs to the block that the statement stands in, if it stands directly in one.
  Index statement(Index start, std::string* again = nullptr) {
    const Index i = after_attributes(t, start);
    if (t.is(i, "{")) return block(i);
    if (t.is(i, {"for", "while", "do"})) return loop(i);
    if (t.is(i, {"if", "switch"})) return branch(i);
    if (t.is(i, "try")) return after_handlers(t, block(i + 1));
    if (t.is(i, "case") || (t.is_word(i) && t.is(i + 1, ":"))) return label(i, again);
    if (again != nullptr) *again += Locals(t, start, true, may_be_constant_).mark();
    const Index end = next_semicolon(t, i);
    return t.is(end, ";") ? end : std::max(end - 1, start);
  }

  void header(Index open) {
    if (t.is(next_semicolon(t, open + 1), ";")) Locals(t, open + 1, false, may_be_constant_).mark();
  }

  Index branch(Index keyword) {
    const Index open = keyword + (t.is(keyword + 1, "constexpr") ? 2 : 1);
    header(open);
    const Index end = statement(t.next(open));
    return t.is(keyword, "if") && t.is(end + 1, "else") ? statement(end + 2) : end;
  }

  Index label(Index start, std::string* again) {
    Index colon = start;
    while (!t.is(colon, {":", ""})) colon = t.next(colon);
    if (again == nullptr) return statement(colon + 1);
    // A goto may have left loops. One that comes back here is still in its own.
    if (!t.is(start, {"case", "default"}) && last_jump_to(start, t.partner(function_.open)) == 0) {
      t[colon].after += call("loop_left", 0);
    }
    t[colon].after += " " + *again;
    return colon;
  }

  Index loop(Index keyword) {
    const bool is_do = t.is(keyword, "do");
    if (t.is(keyword, "for")) header(keyword + 1);
    const Index body = is_do ? keyword + 1 : t.next(keyword + 1);
    t[keyword].before += "{";
    t[body - 1].after += "{" + call("round_begins", keyword);
    if (t.is(keyword, "for")) mark_range_variable(t, keyword + 1);
    ++depth_;
    Index end = statement(body);
    --depth_;
    t[end].after += "}";
    if (is_do) end = next_semicolon(t, end + 1);
    t[end].after += call("loop_left", keyword) + "}";
    return end;
  }

  [[nodiscard]] std::string call(const std::string& marker, Index loop) const {
    return " if (!__builtin_is_constant_evaluated()) ::kernelcheck::" + marker + "(" +
           std::to_string(depth_) + ", " + std::to_string(loop) + ");";
  }

  Tokens& t;
  bool may_be_constant_;
  const Function& function_;
  unsigned depth_ = 0;  // Of loops.
};

}  // namespace rewriter
