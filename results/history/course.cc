#include "results/history/course.h"

#include <algorithm>
#include <cmath>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

// Of a step: what must be left of it when only the median case is taken out.
constexpr double kPlainShare = 0.5;

double median_of(const std::vector<double>& values, const Level& level) {
  return median({values.data() + level.begin, values.data() + level.end});
}

// Cases feel a shift differently, from not at all to twice over.
bool is_part_of_shift(const Weather& weather, std::size_t from_run, std::size_t to_run,
                      double change) {
  const std::vector<Level>& shifts = weather.shifts();
  for (std::size_t i = 1; i < shifts.size(); ++i) {
    const bool is_near =
        shifts[i].begin + kLastingRuns > from_run && shifts[i].begin < to_run + kLastingRuns;
    if (is_near && std::abs(change) < 1.25 * std::abs(shifts[i].value - shifts[i - 1].value))
      return true;
  }
  return false;
}

}  // namespace

Course course_of(const Times& times, const Weather& weather, const Sensitivity& sensitivity) {
  const Logs raw = logs_of(times);
  Course course{{raw.runs, weather.calm(raw)}, {}};
  const std::vector<double>& calm = course.calm.values;
  course.noise = noise_of(calm);
  const std::vector<Level> found = find_levels(calm, sensitivity);
  const std::vector<double> plain = found.size() > 1 ? weather.calm(raw, 1) : std::vector<double>();
  for (const Level& level : found) {
    if (!course.levels.empty()) {
      Level& last = course.levels.back();
      const double change = level.value - last.value;
      if (std::abs(change) < sensitivity.least_change ||
          (median_of(plain, level) - median_of(plain, last)) / change < kPlainShare ||
          is_part_of_shift(weather, raw.runs[level.begin - 1], raw.runs[level.begin], change)) {
        last.end = level.end;
        last.value = median_of(calm, last);
        continue;
      }
    }
    course.levels.push_back(level);
  }
  return course;
}

}  // namespace opbench::results
