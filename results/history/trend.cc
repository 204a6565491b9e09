#include "results/history/trend.h"

#include <cmath>

namespace opbench::results {
namespace {

// This share of a step must remain when only the median case is taken out.
constexpr double kPlainShare = 0.5;

// Cases respond to a shift differently: some not at all, and some about twice as much.
bool is_part_of_shift(const SharedNoise& shared_noise, std::size_t from_run, std::size_t to_run,
                      double change) {
  const std::vector<Level>& shifts = shared_noise.shifts();
  for (std::size_t i = 1; i < shifts.size(); ++i) {
    const bool is_near =
        shifts[i].begin + kLastingRuns > from_run && shifts[i].begin < to_run + kLastingRuns;
    if (is_near && std::abs(change) < 1.25 * std::abs(shifts[i].value - shifts[i - 1].value))
      return true;
  }
  return false;
}

}  // namespace

Trend trend_of(const Times& times, const SharedNoise& shared_noise,
               const Sensitivity& sensitivity) {
  const Logs raw = logs_of(times);
  Trend trend{{raw.runs, shared_noise.remove_from(raw)}, {}};
  const std::vector<double>& denoised = trend.denoised.values;
  trend.noise = noise_of(denoised);
  const std::vector<Level> found = find_levels(denoised, sensitivity);
  const std::vector<double> plain =
      found.size() > 1 ? shared_noise.remove_from(raw, 1) : std::vector<double>();
  for (const Level& level : found) {
    if (!trend.levels.empty()) {
      Level& last = trend.levels.back();
      const double change = level.value - last.value;
      const double plain_change = level_of(plain, level.begin, level.end).value -
                                  level_of(plain, last.begin, last.end).value;
      if (std::abs(change) < sensitivity.least_change || plain_change / change < kPlainShare ||
          is_part_of_shift(shared_noise, raw.runs[level.begin - 1], raw.runs[level.begin],
                           change)) {
        last = level_of(denoised, last.begin, level.end);
        continue;
      }
    }
    trend.levels.push_back(level);
  }
  return trend;
}

}  // namespace opbench::results
