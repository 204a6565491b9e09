#pragma once

#include "results/history/weather.h"

namespace opbench::results {

// One case over a timeline, in its own right.
struct Course {
  Logs calm;                  // Without the weather and the shifts.
  std::vector<Level> levels;  // Of `calm`.
  double noise = 0;
};

// A step must show without the finer factors too, and is no case's own if a shift of the whole run
// at that time explains it.
Course course_of(const Times& times, const Weather& weather, const Sensitivity& sensitivity);

}  // namespace opbench::results
