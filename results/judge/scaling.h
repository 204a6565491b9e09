#pragma once

#include "results/judge/crossover.h"

namespace opbench::results {

struct ScalingPoint {
  int threads = 1;
  double ns = 0;
  double speedup = 1;      // The time on one thread is divided by this time.
  std::string doubt = {};  // This says why the cores could not be trusted.

  double efficiency() const { return speedup / threads; }
};

struct ScalingRow {
  CurvePoint size;                   // Only its shape and elements count.
  std::vector<ScalingPoint> points;  // The fewest threads come first.
};

// This is how one kernel speeds up with its team, at each size.
struct Scaling {
  std::string name;
  std::string dimension;
  std::vector<int> teams = {};
  std::vector<ScalingRow> rows = {};     // The smallest comes first.
  std::vector<std::string> curves = {};  // These are the names of the curves that it joins.
};

// Joins the curves that differ only in their threads, where there are several. A size is left out
// unless it was timed on every team, and on one thread.
std::vector<Scaling> scalings_of(const std::vector<Curve>& curves);

}  // namespace opbench::results
