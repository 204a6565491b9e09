#include "results/history/steps.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

constexpr double kLeastNoise = 0.002;
// Two standard normal values differ by less than this three times out of four.
constexpr double kUpperQuartile = 1.627;
// A value beyond this many deviations counts for little more than one at this limit.
constexpr double kOutlier = 2.5;
constexpr std::size_t kShortLevel = 6;

struct Cut {
  std::size_t at = 0;
  double strength = 0;
};

class Finder {
 public:
  Finder(std::span<const double> logs, const Sensitivity& sensitivity)
      : logs_(logs), sensitivity_(sensitivity), noise_(noise_of(logs)) {}

  std::vector<Level> levels() {
    divide(0, logs_.size());
    edges_.push_back(logs_.size());
    while (drop_weakest()) {
    }
    std::vector<Level> found;
    for (std::size_t i = 1; i < edges_.size(); ++i)
      found.push_back(level(edges_[i - 1], edges_[i]));
    return found;
  }

 private:
  Level level(std::size_t begin, std::size_t end) const { return level_of(logs_, begin, end); }

  // Returns the cut at which the two sides' means differ most. Outliers are damped first.
  Cut best_cut(std::size_t begin, std::size_t end) {
    if (end - begin < 2 * kLastingRuns) return {};
    const double middle = level(begin, end).value;
    sums_.assign(1, 0);
    for (const double value : logs_.subspan(begin, end - begin)) {
      const double z = (value - middle) / noise_;
      sums_.push_back(sums_.back() +
                      (std::abs(z) < kOutlier
                           ? z
                           : std::copysign(kOutlier + std::log1p(std::abs(z) - kOutlier) / 2, z)));
    }
    const auto count = static_cast<double>(end - begin);
    Cut best;
    for (std::size_t i = kLastingRuns; i + kLastingRuns <= end - begin; ++i) {
      const auto left = static_cast<double>(i);
      const double excess = sums_[i] - sums_.back() * left / count;
      const double square = excess * excess * count / (left * (count - left));
      if (square > best.strength) best = {begin + i, square};
    }
    return {best.at, std::sqrt(best.strength)};
  }

  // A change that was soon undone shows only in a window around it, so the windows keep halving.
  Cut search(std::size_t begin, std::size_t end) {
    for (std::size_t size = end - begin; size >= 2 * kLastingRuns; size /= 2) {
      Cut best;
      for (std::size_t from = begin; from + size / 2 + 1 < end; from += size / 2) {
        const Cut cut = best_cut(from, std::min(from + size, end));
        if (cut.strength > best.strength) best = cut;
      }
      if (best.strength > sensitivity_.strength) return best;
      if (size < 8 * kLastingRuns) break;
    }
    return {};
  }

  void divide(std::size_t begin, std::size_t end) {
    const Cut cut = search(begin, end);
    if (cut.strength == 0) return;
    divide(begin, cut.at);
    edges_.push_back(cut.at);
    divide(cut.at, end);
  }

  // Returns the edge that leaves the values nearest to their levels.
  std::size_t best_edge(const Level& before, const Level& after) const {
    std::size_t best = before.begin + kLastingRuns;
    double excess = 0;
    for (std::size_t i = best; i + kLastingRuns < after.end; ++i) {
      excess += std::abs(logs_[i] - before.value) - std::abs(logs_[i] - after.value);
      if (excess < 0) std::tie(best, excess) = std::pair(i + 1, 0.0);
    }
    return best;
  }

  // Every run of a short level must be nearer to it, or an outlier or two would pass for a level.
  bool holds_together(const Level& own, const Level& other) const {
    return own.size() >= kShortLevel ||
           std::ranges::all_of(logs_.subspan(own.begin, own.size()), [&](double value) {
             return std::abs(value - own.value) < std::abs(value - other.value);
           });
  }

  // Tests each step again between its neighbours alone, and moves it to where it fits best.
  bool drop_weakest() {
    std::size_t weakest = 0;
    double least = sensitivity_.strength;
    for (std::size_t i = 1; i + 1 < edges_.size(); ++i) {
      const auto [begin, end] = std::pair(edges_[i - 1], edges_[i + 1]);
      edges_[i] = best_edge(level(begin, edges_[i]), level(edges_[i], end));
      const Level before = level(begin, edges_[i]);
      const Level after = level(edges_[i], end);
      const double change = std::abs(after.value - before.value);
      const bool counts = change > sensitivity_.least_change && holds_together(before, after) &&
                          holds_together(after, before);
      const double strength = counts
                                  ? std::min(best_cut(begin, end).strength,
                                             1.5 * change / standard_error(before, after, noise_))
                                  : 0;
      if (strength < least) std::tie(weakest, least) = std::pair(i, strength);
    }
    if (weakest != 0) edges_.erase(edges_.begin() + static_cast<std::ptrdiff_t>(weakest));
    return weakest != 0;
  }

  std::span<const double> logs_;
  Sensitivity sensitivity_;
  double noise_;
  std::vector<std::size_t> edges_{0};
  std::vector<double> sums_;
};

}  // namespace

Sensitivity sensitivity_for(std::size_t series, double threshold) {
  const double count = std::max(static_cast<double>(series), 50.0);
  return {1.7 + std::sqrt(2 * std::log(count)), std::log1p(threshold)};
}

double noise_of(std::span<const double> logs) {
  if (logs.size() < 2) return kLeastNoise;
  std::vector<double> gaps;
  gaps.reserve(2 * logs.size());
  // Runs in a row often share their noise, which only a longer lag shows.
  for (std::size_t lag = 1; lag <= (logs.size() < 30 ? 1 : 2); ++lag) {
    for (std::size_t i = lag; i < logs.size(); ++i)
      gaps.push_back(std::abs(logs[i] - logs[i - lag]));
  }
  const double quartile = select_nth(gaps, (gaps.size() - 1) * 3 / 4);
  return std::max(quartile / kUpperQuartile, kLeastNoise) *
         (1 + 12 / static_cast<double>(logs.size()));
}

Level level_of(std::span<const double> logs, std::size_t begin, std::size_t end) {
  return {begin, end, median({logs.data() + begin, logs.data() + end})};
}

std::vector<Level> find_levels(std::span<const double> logs, const Sensitivity& sensitivity) {
  return logs.empty() ? std::vector<Level>() : Finder(logs, sensitivity).levels();
}

double standard_error(const Level& a, const Level& b, double noise) {
  // A median's standard error is a quarter larger than a mean's.
  return 1.25 * noise *
         std::sqrt(1 / static_cast<double>(a.size()) + 1 / static_cast<double>(b.size()));
}

std::vector<double> spread_out(std::span<const Level> levels) {
  std::vector<double> values;
  for (const Level& level : levels) values.resize(level.end, level.value);
  return values;
}

}  // namespace opbench::results
