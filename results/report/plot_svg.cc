#include <array>

#include <fmt/format.h>

#include "results/report/plot.h"
#include "results/report/table.h"

namespace opbench::results {
namespace {

constexpr double kWidth = 760;
constexpr double kHeight = 400;  // This is the height of one panel.
constexpr double kLeft = 64;
constexpr double kRight = kWidth - 32;
constexpr double kTop = 92;
constexpr double kBottom = kHeight - 56;
constexpr std::array kColours{"#0072b2", "#e69f00", "#111",   "#009e73",
                              "#cc79a7", "#56b4e9", "#d55e00"};
constexpr double kLegendRow = 18;

double across(double x) { return kLeft + x * (kRight - kLeft); }
double down(double y) { return kBottom - y * (kBottom - kTop); }

std::string label(double x, double y, const std::string& text, std::string_view attributes = "") {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' {}>{}</text>\n", x, y, attributes,
                     escape_xml(text));
}

std::string rule(Spot from, Spot to, std::string_view attributes) {
  return fmt::format("<path d='M{:.1f} {:.1f}L{:.1f} {:.1f}' {}/>\n", across(from.x), down(from.y),
                     across(to.x), down(to.y), attributes);
}

std::string draw_line(const Line& line, const std::string& stroke,
                      const std::vector<std::pair<double, double>>& pixels) {
  std::string rings;
  std::string points;
  for (const auto& [x, y] : pixels) {
    rings += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4'/>", x, y);
    points += fmt::format("{:.1f},{:.1f} ", x, y);
  }
  return !line.is_joined || line.spots.size() == 1
             ? fmt::format("<g fill='none' {} stroke-width='1.3'>{}</g>\n", stroke, rings)
             : fmt::format(
                   "<polyline points='{}' fill='none' {} stroke-width='2.2' "
                   "stroke-linejoin='round'/>\n",
                   points, stroke);
}

// The legend stands above the plot as far as it fits, and goes on below it.
std::string draw_lines(const Plot& plot, double& height) {
  std::string svg;
  double x = kLeft + 16;
  double y = kTop - 14;
  const auto draw = [&](const Line& line, const std::string& stroke) {
    if (line.spots.empty()) return;
    std::vector<std::pair<double, double>> pixels;
    for (const Spot& spot : line.spots) pixels.emplace_back(across(spot.x), down(spot.y));
    const double width = 44 + 7.5 * static_cast<double>(line.name.size());
    if (x + width > kWidth) {
      x = kLeft + 16;
      y = height + 4;
      height += kLegendRow;
    }
    svg += draw_line(line, stroke, pixels) +
           draw_line(line, stroke, {{x, y - 4}, {x + 16, y - 4}}) + label(x + 26, y, line.name);
    x += width;
  };
  draw(plot.roof, "stroke='#888' stroke-dasharray='6 4'");
  for (std::size_t k = 0; k < plot.lines.size(); ++k)
    draw(plot.lines[k], fmt::format("stroke='{}'", kColours.at(k % kColours.size())));
  return svg;
}

std::string draw_panel(const Panel& panel, double& height) {
  const Plot& plot = panel.plot;
  std::string svg = label(24, 30, panel.title, "font-size='17' font-weight='bold'") +
                    label(24, 51, panel.caption);
  for (const auto& [y, text] : plot.y_ticks) {
    svg += rule({0, y}, {1, y}, "stroke='#ddd'") +
           label(kLeft - 8, down(y) + 4, text, "text-anchor='end'");
  }
  for (const auto& [x, text] : plot.x_ticks) {
    svg += rule({x, 0}, {x, -0.02}, "stroke='#888'") +
           label(across(x), kBottom + 20, text, "text-anchor='middle'");
  }
  svg += label(kLeft - 8, kTop - 14, plot.unit, "text-anchor='end'") +
         label(across(0.5), kBottom + 40, plot.size, "text-anchor='middle'");
  if (const auto x = plot.crossover) {
    svg += rule({*x, 0}, {*x, 1}, "stroke='#888' stroke-dasharray='4 4'");
  }
  return svg + draw_lines(plot, height);
}

}  // namespace

std::string to_svg(const std::vector<Panel>& panels) {
  std::string body;
  double top = 0;
  for (const Panel& panel : panels) {
    double height = kHeight;
    body +=
        fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", top, draw_panel(panel, height));
    top += height;
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13' fill='#222'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{2}</svg>\n",
      kWidth, top, body);
}

}  // namespace opbench::results
