#pragma once

#include <cstddef>
#include <span>
#include <vector>

// These functions find lasting changes in one series. Every value is the logarithm of one run's
// time. Repetitions within a run share its noise, so they count as one value.
namespace opbench::results {

// A level has lasted once it holds this many runs.
inline constexpr std::size_t kLastingRuns = 3;

// A single run is unusual if it lies more than this many deviations from the others.
inline constexpr double kUnusual = 4;

struct Sensitivity {
  double strength = 4.5;       // It is measured in standard errors.
  double least_change = 0.03;  // It is the logarithm of a ratio.
};

// The more series there are, the more of them show a step by chance, so the test gets stricter.
Sensitivity sensitivity_for(std::size_t series, double threshold);

// Estimates the standard deviation from the differences between neighbours, in which a step is just
// one more outlier. A short series gets a wider estimate, since it may be steady by chance.
double noise_of(std::span<const double> logs);

struct Level {
  std::size_t begin = 0;
  std::size_t end = 0;
  double value = 0;  // It is the median of the level's values.

  std::size_t size() const { return end - begin; }
};

// Returns the level of the values [begin, end), of which there must be one.
Level level_of(std::span<const double> logs, std::size_t begin, std::size_t end);

// The levels cover the series in order, with a step between each two.
std::vector<Level> find_levels(std::span<const double> logs, const Sensitivity& sensitivity);

// Returns the standard error of the difference between two levels.
double standard_error(const Level& a, const Level& b, double noise);

// Returns the value of the level in force at each index.
std::vector<double> spread_out(std::span<const Level> levels);

}  // namespace opbench::results
