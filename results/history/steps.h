#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Lasting changes in one series. Every value is the logarithm of one run's time: repetitions within
// a run share its luck, so they are one value here.
namespace opbench::results {

// The fewest runs at a level for it to have lasted.
inline constexpr std::size_t kLastingRuns = 3;

struct Sensitivity {
  double strength = 4.5;       // In standard errors.
  double least_change = 0.03;  // As a logarithm.
};

// For a series among so many: the more there are, the more of them will be unlucky.
Sensitivity sensitivity_for(std::size_t series, double threshold);

// A standard deviation, from the differences between neighbours, where a step is just one more
// outlier. A short series gets a wider one, since it may have been lucky.
double noise_of(std::span<const double> logs);

struct Level {
  std::size_t begin = 0;
  std::size_t end = 0;
  double value = 0;  // The median.

  std::size_t size() const { return end - begin; }
};

// They cover the series in order, with a step between each two.
std::vector<Level> find_levels(std::span<const double> logs, const Sensitivity& sensitivity);

// Of the difference between two levels.
double standard_error(const Level& a, const Level& b, double noise);

// The level in force at each index.
std::vector<double> spread_out(std::span<const Level> levels);

}  // namespace opbench::results
