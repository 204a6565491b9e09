#include "results/judge/region_calls.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "results/judge/estimate.h"

namespace opbench::results {
namespace {

// Work that differs by less than this is alike.
constexpr double kUnlikeWork = 2.5;
// Interrupts and wake-ups lengthen some calls, but fewer than this share, or only a few.
constexpr double kMostOddShare = 0.15;
constexpr double kFewOddCalls = 2;

// Returns the time at each place of the period, or nothing if the places do not tell the times.
std::optional<std::vector<double>> by_place(const CallTimes& calls) {
  if (calls.period == 0) return std::nullopt;
  std::vector<double> typical;
  double odd = 0;
  for (std::size_t place = 0; place < calls.period; ++place) {
    std::vector<double> times;
    for (std::size_t i = place; i < calls.ns.size(); i += calls.period)
      times.push_back(calls.ns[i]);
    const double middle = typical.emplace_back(select_nth(times, (times.size() - 1) / 2));
    for (const double ns : times) odd += std::max(ns / middle, middle / ns) > kUnlikeWork ? 1 : 0;
  }
  if (odd > std::max(kMostOddShare * static_cast<double>(calls.ns.size()), kFewOddCalls))
    return std::nullopt;
  return typical;
}

// Returns this many evenly spaced quantiles.
std::vector<double> quantiles(std::vector<double> values, std::size_t count) {
  std::ranges::sort(values);
  std::vector<double> found;
  for (std::size_t i = 0; i < count; ++i)
    found.push_back(values[(2 * i + 1) * values.size() / (2 * count)]);
  return found;
}

double mean(const std::vector<double>& values, std::size_t begin, std::size_t end) {
  return std::reduce(values.data() + begin, values.data() + end) / static_cast<double>(end - begin);
}

}  // namespace

// More work takes longer in either mode, so calls of one rank are the same call.
std::vector<CallClass> classify_calls(const CallTimes& serial, const CallTimes& parallel,
                                      bool chose_parallel) {
  constexpr std::size_t kQuantiles = 20;
  const auto serial_places = by_place(serial);
  const auto parallel_places = by_place(parallel);
  const bool is_regular = serial_places && parallel_places;
  const auto& own = chose_parallel ? parallel_places : serial_places;
  const std::size_t count = is_regular ? own->size() : kQuantiles;
  const std::vector<double> work = quantiles(is_regular ? *serial_places : serial.ns, count);
  const std::vector<double> shared = quantiles(is_regular ? *parallel_places : parallel.ns, count);

  std::size_t small = 0;
  double gain = 0;
  double best_gain = 0;
  for (std::size_t rank = 0; rank < count; ++rank) {
    gain += shared[rank] - work[rank];
    if (gain > best_gain) std::tie(best_gain, small) = std::pair(gain, rank + 1);
  }
  const auto class_of = [&](std::size_t begin, std::size_t end) {
    return CallClass{.share = static_cast<double>(end - begin) / static_cast<double>(count),
                     .serial_ns = mean(work, begin, end),
                     .parallel_ns = mean(shared, begin, end),
                     .least_crossover_ns = small > 0 ? work[small - 1] : 0,
                     .most_crossover_ns = small < count ? work[small] : HUGE_VAL};
  };
  const bool splits =
      small > 0 && small < count && mean(work, small, count) > kUnlikeWork * mean(work, 0, small);
  if (!splits || !is_regular) {
    CallClass all = class_of(0, count);
    all.is_mixed = splits;
    if (!splits) std::tie(all.least_crossover_ns, all.most_crossover_ns) = std::pair(0, HUGE_VAL);
    return {all};
  }
  std::vector<std::size_t> places(count);
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](std::size_t place) { return (*own)[place]; });
  std::vector classes{class_of(0, small), class_of(small, count)};
  for (CallClass& one : classes) one.marks.resize(count);
  for (std::size_t rank = 0; rank < count; ++rank)
    classes[rank < small ? 0 : 1].marks[places[rank]] = true;
  return classes;
}

}  // namespace opbench::results
