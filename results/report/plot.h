#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "results/judge/crossover.h"

// A plot shows a curve as a rate over the logarithm of size, with a line for each mode.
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
  static constexpr std::array<std::string_view, 3> kModes{"never", "always", "auto"};

  std::array<std::vector<Spot>, kModes.size()> lines;
  std::vector<Spot> roof;     // It is left out where it would dwarf the lines.
  std::string unit = "GB/s";  // It counts FLOPs if they are known, and elements if bytes are not.
  std::string size = "elements";
  std::vector<Tick> x_ticks;
  std::vector<Tick> y_ticks;
  std::optional<double> crossover;  // Parallel wins from this x on.

  // Auto's spots lie on one of the other lines, which must show between them. Without always they
  // are a line of their own.
  bool is_joined(std::size_t mode) const { return kModes[mode] != "auto" || lines[1].empty(); }
};

Plot plot_of(const Curve& curve);

// Draws the plot for a terminal.
std::string to_text(const Plot& plot, bool colour);

struct Panel {
  std::string title;
  std::string caption;
  Plot plot;
};

std::string to_svg(const std::vector<Panel>& panels);

}  // namespace opbench::results
