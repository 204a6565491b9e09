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
constexpr std::array kColours{"#0072b2", "#e69f00", "#111"};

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

// Auto is drawn as rings, since it lies on one of the other two.
std::string draw_mode(const Plot& plot, std::size_t mode,
                      const std::vector<std::pair<double, double>>& pixels) {
  std::string rings;
  std::string points;
  for (const auto& [x, y] : pixels) {
    rings += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4'/>", x, y);
    points += fmt::format("{:.1f},{:.1f} ", x, y);
  }
  return !plot.is_joined(mode)
             ? fmt::format("<g fill='none' stroke='{}' stroke-width='1.3'>{}</g>\n", kColours[mode],
                           rings)
             : fmt::format(
                   "<polyline points='{}' fill='none' stroke='{}' stroke-width='2.2' "
                   "stroke-linejoin='round'/>\n",
                   points, kColours[mode]);
}

std::string draw_panel(const Panel& panel) {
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
  for (const auto& [x, y] : plot.roof)
    svg += rule({x - 0.015, y}, {x + 0.015, y}, "stroke='#888' stroke-width='2'");
  if (!plot.roof.empty())
    svg += label(kRight - 326, kTop - 14, "— " + plot.roof_name, "fill='#888'");
  for (std::size_t mode = 0; mode < plot.lines.size(); ++mode) {
    if (plot.lines[mode].empty()) continue;
    std::vector<std::pair<double, double>> pixels;
    for (const Spot& spot : plot.lines[mode]) pixels.emplace_back(across(spot.x), down(spot.y));
    const double x = kRight - 240 + 86 * static_cast<double>(mode);
    svg += draw_mode(plot, mode, pixels) +
           draw_mode(plot, mode, {{x, kTop - 18}, {x + 16, kTop - 18}}) +
           label(x + 26, kTop - 14, plot.names[mode]);
  }
  return svg;
}

}  // namespace

std::string to_svg(const std::vector<Panel>& panels) {
  std::string svg = fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "font-family='sans-serif' font-size='13' fill='#222'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n",
      kWidth, kHeight * static_cast<double>(panels.size()));
  for (double top = 0; const Panel& panel : panels) {
    svg += fmt::format("<g transform='translate(0 {})'>\n{}</g>\n", top, draw_panel(panel));
    top += kHeight;
  }
  return svg + "</svg>\n";
}

}  // namespace opbench::results
