#include "harness/measure/forecast.h"

#include <gtest/gtest.h>

#include "results/judge/steadiness.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

// The first kernels have changed, and take fifty times as long as the others, with their rechecks.
TEST(Forecast, AFewCostlyKernelsAtTheStartDoNotSpeakForTheRest) {
  Forecast forecast;
  std::vector<std::pair<Forecast::Entry, double>> groups;
  double left = 0;
  for (int kernel = 0; kernel < 300; ++kernel) {
    for (const int size : {784, 28800, 1 << 22}) {
      const bool has_changed = kernel >= 20 && kernel < 30;
      const JobCase item{
          .id = case_of(results::example_params("op" + std::to_string(kernel), "auto", size)),
          .baseline = BuildFile{"path"},
          .has_same_code = !has_changed,
          .window_ns = results::kFirstWindowNs};
      const double seconds = (has_changed ? 0.2 : size == 784 ? 0.07 : 0.002) + size * 1e-8;
      groups.emplace_back(forecast.expect({item}), seconds);
      left += has_changed ? 5 * seconds : seconds;
    }
  }
  for (std::size_t i = 0; const auto& [entry, seconds] : groups) {
    forecast.note(entry, seconds, entry.kind.compares_windows ? 4 * seconds : 0);
    left -= seconds;
    if (++i > groups.size() / 10) {
      EXPECT_NEAR(forecast.seconds_left(), left, 0.1 * left) << i;
    }
  }
}

}  // namespace
}  // namespace opbench::harness
