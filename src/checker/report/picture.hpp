// Draws which bank or sector each lane of an access hits, as SVG.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <sstream>
#include <string>

#include "counts.hpp"
#include "text.hpp"

namespace checker {

class Picture {
 public:
  // The costly accesses, worst first. If there are none, the shared ones, to show why not.
  explicit Picture(const Outcome& outcome) : model(outcome.model) {
    const CountsByLine& lines = outcome.counts;
    using Entry = const CountsByLine::value_type*;
    const auto waste = [](Entry e) {
      return double(e->second.worst.cost.actual) / double(e->second.worst.cost.best);
    };
    std::multimap<double, Entry, std::greater<>> chosen;
    for (const auto wanted : {Wanted::costly, Wanted::shared, Wanted::any}) {
      for (const auto& entry : lines) {
        if (wanted == Wanted::costly ? waste(&entry) > 1
                                     : wanted == Wanted::any || !entry.first.global) {
          chosen.emplace(waste(&entry), &entry);
        }
      }
      if (!chosen.empty()) break;
    }
    while (chosen.size() > most_panels) chosen.erase(std::prev(chosen.end()));
    for (const auto& [rank, entry] : chosen) draw(entry->first, entry->second.worst);
    if (chosen.empty()) label(left, bottom_ += 24, "No kernel touched shared or global memory.");
  }

  [[nodiscard]] std::string svg() const {
    std::ostringstream text;
    text << "<svg xmlns='http://www.w3.org/2000/svg' width='" << width_ << "' height='"
         << bottom_ + 12 << "' font-family='sans-serif' font-size='12' fill='" << ink << "'>\n"
         << body_.str() << "</svg>\n";
    return text.str();
  }

 private:
  enum class Wanted { costly, shared, any };

  // Mid-tones on a clear background read on both light and dark pages.
  static constexpr const char* ink = "#7d8590";
  static constexpr const char* fine = "#2f81f7";
  static constexpr const char* costly = "#db6d28";
  static constexpr std::size_t most_panels = 8;
  static constexpr int left = 44, cell_width = 14, cell_height = 7;

  struct Mark {
    int column, columns;
    bool costly;
  };

  // A lane is costly if another of its group wants another word from its bank.
  [[nodiscard]] Mark bank_mark(const CountedLine& where, const Sample& sample,
                               unsigned lane) const {
    const Request& at = sample.request;
    const LaneGroups groups(model, at.data(), sample.width, where.is_store);
    bool conflict = false;
    for (unsigned other = 0; other < model.lanes; ++other) {
      conflict |= at[other] != 0 && groups.of(other) == groups.of(lane) &&
                  bank_of(model, at[other]) == bank_of(model, at[lane]) &&
                  (at[other] ^ at[lane]) >= bank_bytes;
    }
    return {int(bank_of(model, at[lane])), int(std::max<std::size_t>(sample.width / bank_bytes, 1)),
            conflict};
  }

  // Only the sectors that are touched get a column, however far apart they lie.
  [[nodiscard]] Mark sector_mark(const Sample& sample, unsigned lane) const {
    std::set<Address> before;
    for (const Address address : sample.request) {
      const Address sector = address / model.line_bytes;
      if (address != 0 && sector < sample.request[lane] / model.line_bytes) {
        before.insert(sector);
      }
    }
    return {int(before.size()), 1, sample.cost.actual > sample.cost.best};
  }

  void draw(const CountedLine& where, const Sample& sample) {
    const int lanes = int(model.lanes);
    const int columns = where.global ? lanes : int(model.banks);
    label(left, bottom_ += 20, where.line.text(), " font-weight='bold'");
    label(left, bottom_ += 16, cost_text(model, where, sample));
    const int top = bottom_ + 8;
    bottom_ = top + lanes * cell_height;
    for (int column = 0; column < columns; ++column) {
      box(column, 1, top, lanes * cell_height, ink, column % 2 == 0 ? "0.16" : "0.07");
      if (column % 4 == 0) {
        label(left + column * cell_width + cell_width / 2, bottom_ + 14, std::to_string(column),
              " text-anchor='middle'");
      }
    }
    for (int lane = 0; lane < lanes; ++lane) {
      const int y = top + lane * cell_height;
      if (lane % 8 == 0) label(left - 6, y + 8, std::to_string(lane), " text-anchor='end'");
      if (sample.request[lane] == 0) continue;
      const Mark mark = where.global ? sector_mark(sample, lane) : bank_mark(where, sample, lane);
      box(mark.column, mark.columns, y, cell_height - 1, mark.costly ? costly : fine, "1");
    }
    label(-(top + bottom_) / 2, 14, "lane", " text-anchor='middle' transform='rotate(-90)'");
    label(left, bottom_ += 30,
          where.global ? std::string(line_noun(model)) + ", counting only those touched"
                       : "bank; orange lanes wait for one another");
    width_ = std::max(width_, left + columns * cell_width + 12);
    bottom_ += 8;
  }

  void box(int column, int columns, int y, int height, const char* colour, const char* opacity) {
    body_ << "<rect x='" << left + column * cell_width << "' y='" << y << "' width='"
          << columns * cell_width - 1 << "' height='" << height << "' fill='" << colour
          << "' opacity='" << opacity << "'/>\n";
  }

  void label(int x, int y, const std::string& text, const char* attributes = "") {
    const auto escape = [](char c) {
      if (c < ' ') return std::string(replacement_character);
      return c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    };
    body_ << "<text x='" << x << "' y='" << y << "'" << attributes << ">" << escaped(text, escape)
          << "</text>\n";
    width_ = std::max(width_, x + 8 * int(text.size()));
  }

  const hip_cpu::Model& model;
  std::ostringstream body_;
  int width_ = 0, bottom_ = 0;
};

}  // namespace checker
