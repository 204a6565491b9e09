#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/table.h"

namespace opbench::gate {

// A tally counts what one method said of cases whose truth is known.
struct Tally {
  std::string method;
  std::string kernels;
  std::string truth;
  std::string machine;
  std::int64_t cases = 0;
  std::int64_t flagged = 0;  // These were called slower, or wrong if they are decisions.
  std::int64_t faster = 0;
  std::int64_t layout = 0;
  std::int64_t inconclusive = 0;
  double seconds = 0;
  std::vector<double> ratios = {};
};

std::string truth_of(int percent);

results::Table to_table(const std::vector<Tally>& tallies);

// Returns an upper bound on the rate of events, with 95% confidence, if cases are independent.
double rate_bound(std::int64_t events, std::int64_t cases);

// Returns a two-sided p-value by the normal approximation, as Google Benchmark's compare.py does.
double u_test(const std::vector<double>& first, const std::vector<double>& second);

}  // namespace opbench::gate
