#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/verdict.h"

namespace opbench::results {

// A region is a parallel construct in one case. If its calls differ in their choice, or greatly in
// their work, each kind of call is a region of its own.
struct Region {
  std::string module;         // This is the name of the program or shared library.
  std::int64_t offset = 0;    // Its body begins here in the module.
  std::string function = {};  // These three are known only from symbols and debugging information.
  std::string file = {};
  int line = 0;

  double calls = 0;  // One call of the case makes this many.
  int threads_used = 1;
  // These are for one call of the region. A mode that could not be forced has no time.
  double auto_ns = 0;  // It is 0 for a region within another team, which is not timed.
  std::optional<double> never_ns = {};
  std::optional<double> always_ns = {};
  // The case's time is divided by its time with only this region forced the other way.
  std::optional<Interval> ratio = {};
  double lost_ns = 0;  // One call of the case would save this much that way.

  Ruling verdict = Ruling::kNotAudited;
  std::string note = {};
  std::string advice = {};

  bool is_parallel() const { return threads_used > 1; }
  bool is_nested() const { return auto_ns == 0; }
  bool is_wrong() const { return verdict == Ruling::kWrong; }
  // Returns its time in the mode that auto did not take.
  const std::optional<double>& other_ns() const { return is_parallel() ? never_ns : always_ns; }
};

// This is what --omp-audit has found in one case.
struct Audit {
  std::vector<Region> regions = {};  // The one that loses most comes first.
  std::string gap = {};              // If some of the case's regions escaped it, this says why.
  bool is_shared = false;            // The base of a comparison has all the wrong regions too.
};

}  // namespace opbench::results
