#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "results/run.h"

// A curve holds one kernel's times by size, or its counts in their place. Its crossover is where
// threads begin to pay.
namespace opbench::results {

struct CurvePoint {
  std::string shape;
  std::int64_t elements = 0;  // On a curve over a dimension, this is its extent.
  std::int64_t bytes = 0;
  std::optional<double> never_ns = {};
  std::optional<double> always_ns = {};
  std::optional<double> auto_ns = {};
  int auto_threads = 0;
  int always_threads = 0;
  std::string doubt = {};     // If its modes were timed, this says why they cannot be compared.
  bool lacks_always = false;  // Its decision was judged on the other two modes.
  double flops = 0;
  // This is in the unit of the work, for each nanosecond, and on auto's threads if auto was timed.
  std::optional<double> roof = {};
  bool states_bytes = false;

  // Returns its FLOPs, or else its bytes, or 0 if it states neither.
  double work() const { return flops > 0 ? flops : states_bytes ? static_cast<double>(bytes) : 0; }
  void take_work_of(const CaseResult& c);

  // Returns the time with the team. Without always, a serial auto shows that it changes nothing.
  std::optional<double> team_ns() const {
    return !lacks_always ? always_ns : auto_threads > 1 ? auto_ns : never_ns;
  }
  bool is_judged() const { return never_ns && team_ns() && auto_ns && doubt.empty(); }
  double speedup() const { return never_ns.value() / team_ns().value(); }
  // Returns what auto's choice cost, as a share of the faster mode's time. The loss is 0 if auto
  // took that mode's threads.
  double loss() const;
};

struct Curve {
  Parameters params;               // They have no shape or mode.
  std::vector<CurvePoint> points;  // The smallest comes first.
  std::string dimension = {};      // The curve runs over this one, or else over the elements.
  std::string others = {};         // These are the other dimensions, as in "/m=64/n=64".
  std::string library = {};        // It names the subject, if the run has several.

  std::string name() const { return with_library(library, kernel_name(params) + others); }
};

// Returns the curves of the timed cases, in the order that the kernels first appear. A kernel with
// dimensions has curves over the one that takes the most values, one for each size of the others.
std::vector<Curve> curves_of(const Run& run);

// A mode wins only if it is this many times as fast. A closer race goes either way next time.
inline constexpr double kRealSpeedup = 1.1;

// A crossover lies between the last size at which serial wins and the first at which parallel does.
struct CrossoverRange {
  std::optional<std::size_t> serial_wins;
  std::optional<std::size_t> parallel_wins;
};

// Takes the speed-up by threads at each size, smallest first, and returns indices into those. One
// odd timing does not move them, but parallel must win at most of the sizes from its first.
CrossoverRange find_range(std::span<const double> speedups);

// A crossover's numbers are indices into the curve's points.
struct Crossover {
  std::optional<std::size_t> serial_wins;    // Serial wins up to here.
  std::optional<std::size_t> parallel_wins;  // Parallel wins from here.
  // The size below that one, or the largest if parallel never won, was not judged. So the
  // crossover may lie elsewhere.
  bool is_doubtful = false;
  std::optional<std::size_t> auto_switches;  // Auto is parallel from here on.
  std::optional<std::size_t> worst;          // Auto lost most here. It is absent if none is judged.

  std::optional<std::size_t> certain() const { return is_doubtful ? std::nullopt : parallel_wins; }
};

Crossover find_crossover(const Curve& curve);

// Returns more lengths to time just below both switches, where the shapes around have one axis.
std::vector<std::int64_t> refinements(const Curve& curve);

}  // namespace opbench::results
