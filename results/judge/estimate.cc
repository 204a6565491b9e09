#include "results/judge/estimate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

namespace opbench::results {
namespace {

// Returns how many pairwise means the interval leaves out at each end, or -1 if n is too small.
std::ptrdiff_t trimmed_means(std::size_t n) {
  // chance[w] becomes the probability that the ranks of the positive values sum to w.
  std::vector<double> chance(n * (n + 1) / 4 + 1);
  chance[0] = 1;
  for (std::size_t rank = 1; rank <= n; ++rank) {
    for (std::size_t w = chance.size(); w-- > 0;) {
      chance[w] = (chance[w] + (w >= rank ? chance[w - rank] : 0)) / 2;
    }
  }
  std::ptrdiff_t trimmed = -1;
  for (double tail = 0; const double next : chance) {
    tail += next;
    if (tail > 0.025) break;
    ++trimmed;
  }
  return trimmed;
}

}  // namespace

double select_nth(std::span<double> values, std::size_t n) {
  while (values.size() > 4) {
    const auto [low, high] = std::minmax(values.front(), values.back());
    const double pivot = std::clamp(values[values.size() / 2], low, high);
    std::size_t below = 0;
    for (double& value : values) {
      const bool is_below = value < pivot;
      std::swap(value, values[below]);
      below += is_below ? 1 : 0;
    }
    if (below == 0) break;
    values = n < below ? values.first(below) : values.subspan(below);
    n -= n < below ? 0 : below;
  }
  std::ranges::nth_element(values, values.begin() + static_cast<std::ptrdiff_t>(n));
  return values[n];
}

double median(std::vector<double> values) {
  const double upper = select_nth(values, values.size() / 2);
  if (values.size() % 2 == 1) return upper;
  return (upper + *std::max_element(values.begin(), values.begin() + std::ssize(values) / 2)) / 2;
}

Interval hodges_lehmann(std::span<const double> values) {
  std::vector<double> means;
  for (std::size_t i = 0; i < values.size(); ++i) {
    for (std::size_t j = i; j < values.size(); ++j) means.push_back((values[i] + values[j]) / 2);
  }
  const double estimate = median(means);
  thread_local std::map<std::size_t, std::ptrdiff_t> known;
  const auto [entry, is_new] = known.try_emplace(values.size());
  if (is_new) entry->second = trimmed_means(values.size());
  const std::ptrdiff_t trimmed = entry->second;
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (trimmed < 0) return {estimate, -kInfinity, kInfinity};
  const auto rank = static_cast<std::size_t>(trimmed);
  return {estimate, select_nth(means, rank), select_nth(means, means.size() - 1 - rank)};
}

Interval paired_ratio(std::span<const double> over, std::span<const double> under) {
  std::vector<double> logs(std::min(over.size(), under.size()));
  for (std::size_t i = 0; i < logs.size(); ++i) logs[i] = std::log(over[i] / under[i]);
  const auto [estimate, low, high] = hodges_lehmann(logs);
  return {std::exp(estimate), std::exp(low), std::exp(high)};
}

Interval across_processes(std::span<const Interval> ratios) {
  const auto median_of = [&](double Interval::*member) {
    std::vector<double> values;
    for (const Interval& ratio : ratios) values.push_back(ratio.*member);
    return median(values);
  };
  Interval result{median_of(&Interval::estimate), median_of(&Interval::low),
                  median_of(&Interval::high)};
  for (const Interval& ratio : ratios) {
    result.low = std::min(result.low, ratio.estimate);
    result.high = std::max(result.high, ratio.estimate);
  }
  return result;
}

Interval geometric_mean(std::span<const Interval> ratios) {
  const auto mean_of = [&](double Interval::*member) {
    double sum = 0;
    for (const Interval& ratio : ratios) sum += std::log(ratio.*member);
    return std::exp(sum / static_cast<double>(ratios.size()));
  };
  return {mean_of(&Interval::estimate), mean_of(&Interval::low), mean_of(&Interval::high)};
}

}  // namespace opbench::results
