#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/color.h>
#include <fmt/ranges.h>

#include "results/report/plot.h"
#include "results/report/table.h"

namespace opbench::results {
namespace {

constexpr std::size_t kRows = 13;
constexpr std::size_t kColumns = 65;
constexpr std::size_t kMargin = 6;

std::size_t cell_of(double position, std::size_t cells) {
  return static_cast<std::size_t>(std::lround(position * static_cast<double>(cells - 1)));
}

std::string glyph_of(std::size_t line, bool colour) {
  using enum fmt::terminal_color;
  constexpr std::array kGlyphs{"·", "+", "●", "×", "○", "■", "△"};
  constexpr std::array kTerminalColours{blue, yellow, green, red, magenta, cyan};
  const char* glyph = kGlyphs.at(line % kGlyphs.size());
  return colour ? fmt::format(fg(kTerminalColours.at(line % kTerminalColours.size())), "{}", glyph)
                : glyph;
}

}  // namespace

std::string to_text(const Plot& plot, bool colour) {
  std::vector grid(kRows, std::vector<std::string>(kColumns, " "));
  std::string legend;
  const auto draw = [&](const Line& whole, const std::string& glyph) {
    const std::vector<Spot>& line = whole.spots;
    if (!line.empty()) legend += fmt::format("   {} {}", glyph, printable(whole.name));
    for (std::size_t i = 0; i < line.size(); ++i) {
      const std::size_t column = cell_of(line[i].x, kColumns);
      grid[cell_of(line[i].y, kRows)][column] = glyph;
      if (i == 0 || !whole.is_joined) continue;
      const std::size_t from = cell_of(line[i - 1].x, kColumns);
      for (std::size_t between = from + 1; between < column; ++between) {
        const double share =
            static_cast<double>(between - from) / static_cast<double>(column - from);
        grid[cell_of(std::lerp(line[i - 1].y, line[i].y, share), kRows)][between] = glyph;
      }
    }
  };
  draw(plot.roof, "=");
  for (std::size_t k = 0; k < plot.lines.size(); ++k) draw(plot.lines[k], glyph_of(k, colour));

  std::string text = fmt::format("{:>{}}{}\n", plot.unit, kMargin, legend);
  const auto add_line = [&](std::string line) {
    text += line.erase(line.find_last_not_of(' ') + 1) + '\n';
  };
  for (std::size_t row = kRows; row-- > 0;) {
    const auto tick = std::ranges::find(plot.y_ticks, row,
                                        [](const Tick& t) { return cell_of(t.position, kRows); });
    const bool has_tick = tick != plot.y_ticks.end();
    add_line(fmt::format("{:>{}} {}{}", has_tick ? tick->label : "", kMargin, has_tick ? "┤" : "│",
                         fmt::join(grid[row], "")));
  }
  std::vector<std::string> axis(kColumns, "─");
  std::string labels(kMargin + kColumns + 3, ' ');
  for (const Tick& tick : plot.x_ticks) {
    const std::size_t column = cell_of(tick.position, kColumns);
    axis[column] = "┬";
    labels.replace(kMargin + 2 + column - tick.label.size() / 2, tick.label.size(), tick.label);
  }
  if (plot.crossover) axis[cell_of(*plot.crossover, kColumns)] = "▲";
  add_line(fmt::format("{:{}} └{}", "", kMargin, fmt::join(axis, "")));
  add_line(plot.size == "elements" ? labels : labels + "  " + plot.size);
  return text;
}

}  // namespace opbench::results
