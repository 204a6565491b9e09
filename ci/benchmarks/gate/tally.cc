#include "ci/benchmarks/gate/tally.h"

#include <algorithm>
#include <cmath>

#include <boost/math/distributions/binomial.hpp>
#include <fmt/format.h>

#include "results/judge/estimate.h"
#include "results/report/units.h"

namespace opbench::gate {

std::string truth_of(int percent) {
  return percent == 0 ? "unchanged" : fmt::format("{}% more work", percent);
}

results::Table to_table(const std::vector<Tally>& tallies) {
  results::Table table{{"method", "kernels", "truth", "machine", "cases", "flagged", "share",
                        "faster", "layout", "inconclusive", "median change", "time a case"}};
  for (const Tally& t : tallies) {
    const auto cases = static_cast<double>(t.cases);
    table.rows.push_back(
        {t.method, t.kernels, t.truth, t.machine, results::format_count(t.cases), t.flagged,
         fmt::format("{:.1f}%", 100 * static_cast<double>(t.flagged) / cases), t.faster, t.layout,
         t.inconclusive,
         t.ratios.empty() ? "" : fmt::format("{:+.1f}%", 100 * (results::median(t.ratios) - 1)),
         results::format_time(1e9 * t.seconds / cases)});
  }
  return table;
}

double rate_bound(std::int64_t events, std::int64_t cases) {
  return boost::math::binomial::find_upper_bound_on_p(static_cast<double>(cases),
                                                      static_cast<double>(events), 0.05);
}

double u_test(const std::vector<double>& first, const std::vector<double>& second) {
  double wins = 0;
  for (const double a : first) {
    for (const double b : second) wins += a > b ? 1 : a == b ? 0.5 : 0;
  }
  const auto pairs = static_cast<double>(first.size() * second.size());
  const double spread =
      std::sqrt(pairs * static_cast<double>(first.size() + second.size() + 1) / 12);
  return std::erfc(std::max(std::abs(wins - pairs / 2) - 0.5, 0.0) / spread / std::sqrt(2.0));
}

}  // namespace opbench::gate
