#include "results/judge/bandwidth.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace opbench::results {
namespace {

bool is_timed_on_gpu(const CaseResult& result) {
  return is_on_gpu(result.params) && result.time_ns();
}

class GeometricMean {
 public:
  void add(std::optional<double> value) {
    if (value.value_or(0) <= 0) return;
    sum_ += std::log(*value);
    ++count_;
  }

  std::optional<double> minus(double offset) const {
    return count_ == 0 ? std::nullopt : std::optional(std::exp(sum_ / count_) - offset);
  }

 private:
  double sum_ = 0;
  int count_ = 0;
};

}  // namespace

std::optional<double> copy_share(const CaseResult& result) {
  if (!result.copy_ns || !result.time_ns()) return std::nullopt;
  return *result.copy_ns / *result.time_ns();
}

std::vector<std::optional<double>> alignment_penalties(const std::vector<CaseResult>& cases) {
  std::map<std::string, double> times;
  for (const CaseResult& result : cases) {
    if (is_timed_on_gpu(result)) times[result.name] = *result.time_ns();
  }
  std::vector<std::optional<double>> penalties(cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (!is_timed_on_gpu(cases[i]) || cases[i].params["alignment"] == "aligned") continue;
    const Parameters aligned = cases[i].params.with("alignment", "aligned");
    if (const auto twin = times.find(case_name(aligned)); twin != times.end())
      penalties[i] = *cases[i].time_ns() / twin->second - 1;
  }
  return penalties;
}

std::vector<Bandwidth> bandwidths(const std::vector<CaseResult>& cases) {
  std::map<std::tuple<std::string, std::string, std::int64_t>, std::vector<std::size_t>> groups;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Parameters& params = cases[i].params;
    if (is_timed_on_gpu(cases[i]))
      groups[{params["cache"], params["dtype"], params.elements()}].push_back(i);
  }
  const auto penalties = alignment_penalties(cases);
  const auto is_aligned = [&](std::size_t i) { return cases[i].params["alignment"] == "aligned"; };
  std::vector<Bandwidth> rows;
  for (const auto& [key, members] : groups) {
    const bool has_aligned = std::ranges::any_of(members, is_aligned);
    std::map<std::string, GeometricMean> slowdowns;
    GeometricMean speed;
    GeometricMean share;
    for (const std::size_t i : members) {
      if (penalties[i]) slowdowns[cases[i].params["alignment"]].add(1 + *penalties[i]);
      if (has_aligned && !is_aligned(i)) continue;
      speed.add(static_cast<double>(cases[i].bytes) / *cases[i].time_ns());
      share.add(copy_share(cases[i]));
    }
    const auto& [cache, dtype, elements] = key;
    rows.push_back({dtype, elements, cache, std::ssize(members), speed.minus(0), share.minus(0),
                    slowdowns["shifted"].minus(1), slowdowns["mixed"].minus(1)});
  }
  return rows;
}

}  // namespace opbench::results
