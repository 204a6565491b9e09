#pragma once

#include "results/history/shared_noise.h"

namespace opbench::results {

// A trend is how one case moved over a timeline, apart from what all cases share.
struct Trend {
  Logs denoised;              // The shared noise and the shifts are taken out.
  std::vector<Level> levels;  // These are the levels of `denoised`.
  double noise = 0;
};

// A step counts only if it also shows when just the first factor is taken out. It does not count if
// a shift of the whole run at that time explains it.
Trend trend_of(const Times& times, const SharedNoise& shared_noise, const Sensitivity& sensitivity);

}  // namespace opbench::results
