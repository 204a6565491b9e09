#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/run.h"

// One kernel's times by size, and where threads begin to pay.
namespace opbench::results {

struct CurvePoint {
  std::string shape;
  std::int64_t elements = 0;
  std::int64_t bytes = 0;
  std::optional<double> never_ns = {};
  std::optional<double> always_ns = {};
  std::optional<double> auto_ns = {};
  int auto_threads = 0;
  int always_threads = 0;
  std::string doubt = {};  // Why its modes cannot be compared, if it has all three.

  bool is_judged() const { return never_ns && always_ns && auto_ns && doubt.empty(); }
  // What auto's choice cost, as a share of the faster mode's time. 0 if it took that mode's
  // threads.
  double loss() const;
};

struct Curve {
  Axes axes;                       // Without a shape or mode.
  std::vector<CurvePoint> points;  // Smallest first.
};

// Of the timed cases, in the order that the kernels first appear.
std::vector<Curve> curves_of(const Run& run);

// Each is an index into the points.
struct Crossover {
  // Switching there would lose the least in all, so one odd timing does not move it far.
  std::optional<std::size_t> parallel_wins;
  // The size below that one, or the largest if parallel never won, was not judged. So the
  // crossover may lie elsewhere.
  bool is_doubtful = false;
  std::optional<std::size_t> auto_switches;  // From there on, auto is parallel.
  std::optional<std::size_t> worst;          // Absent if no point is judged.

  std::optional<std::size_t> certain() const { return is_doubtful ? std::nullopt : parallel_wins; }
};

Crossover find_crossover(const Curve& curve);

// More lengths just below both switches, where the shapes around them have one axis.
std::vector<std::int64_t> refinements(const Curve& curve);

}  // namespace opbench::results
