#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "results/judge/scaling.h"

// A plot shows a curve as a rate over the logarithm of size, with a line for each mode. Or it
// shows a speed-up over the logarithm of the threads, with a line for each of three sizes.
namespace opbench::results {

// The coordinates run from 0 to 1, rightwards and upwards.
struct Spot {
  double x = 0;
  double y = 0;
};

struct Tick {
  double position = 0;
  std::string label;
};

struct Plot {
  std::array<std::string, 3> names{"never", "always", "auto"};
  std::array<std::vector<Spot>, 3> lines;
  std::string roof_name = "roof";
  std::vector<Spot> roof;     // It is left out where it would dwarf the lines.
  std::string unit = "GB/s";  // It counts FLOPs if they are known, and elements if bytes are not.
  std::string size = "elements";
  std::vector<Tick> x_ticks;
  std::vector<Tick> y_ticks;
  std::optional<double> crossover;  // Parallel wins from this x on.

  // Auto's spots lie on one of the other lines, which must show between them. Without always they
  // are a line of their own.
  bool is_joined(std::size_t mode) const { return names[mode] != "auto" || lines[1].empty(); }
};

Plot plot_of(const Curve& curve);
Plot plot_of(const Scaling& scaling);

// A curve runs over the elements, or else over a dimension. These name one of its sizes.
std::string format_size(const CurvePoint& point, const std::string& dimension);  // "4,096", "64x64"
std::string size_text(const CurvePoint& point,
                      const std::string& dimension);  // "4,096 elements", "k=64"

// Draws the plot for a terminal.
std::string to_text(const Plot& plot, bool colour);

struct Panel {
  std::string title;
  std::string caption;
  Plot plot;
};

std::string to_svg(const std::vector<Panel>& panels);

}  // namespace opbench::results
