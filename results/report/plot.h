#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/judge/rivals.h"
#include "results/judge/scaling.h"

// A plot shows a rate or a time over the logarithm of size, with a line for each mode or each
// rival. Or it shows a speed-up over the logarithm of the threads, with a line for each of three
// sizes.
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

struct Line {
  std::string name;
  std::vector<Spot> spots = {};
  bool is_joined = true;
};

struct Plot {
  std::vector<Line> lines;  // A line's place decides its colour, so one may be empty.
  Line roof = {"roof"};
  std::string unit;
  std::string size = "elements";
  std::vector<Tick> x_ticks;
  std::vector<Tick> y_ticks;
  std::optional<double> crossover;  // Parallel wins from this x on.
};

Plot plot_of(const Rivalry& rivalry);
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
