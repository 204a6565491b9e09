#pragma once

#include <array>
#include <span>
#include <vector>

#include "results/history/steps.h"
#include "results/history/timeline.h"

namespace opbench::results {

// A case's runs that have a time, and the logarithms of those.
struct Logs {
  std::vector<std::size_t> runs;
  std::vector<double> values;
};

Logs logs_of(const Times& times);

// The noise that a timeline's cases share: a busy night, or another host under the same name. It is
// a few factors, each a number for every run, which each case feels in its own measure. The first
// is the median case, and its lasting steps are the shifts of whole runs.
class Weather {
 public:
  static constexpr std::size_t kFactors = 3;
  using Factors = std::array<double, kFactors>;

  // With too few cases in the gauge there is no weather.
  Weather(std::span<const Times> gauge, std::size_t runs, const Sensitivity& sensitivity);

  // A case's logarithms without the shifts, and without the first so many factors.
  std::vector<double> calm(const Logs& logs, std::size_t factors = kFactors) const;

  // Over all the runs.
  const std::vector<Level>& shifts() const { return shifts_; }
  double shift_at(std::size_t run) const { return shift_by_run_[run]; }

 private:
  void fit(const std::vector<Logs>& cases, const std::vector<std::vector<double>>& levels);
  void set_factor(std::size_t k, const std::vector<double>& values);

  Sensitivity sensitivity_;
  std::size_t count_ = 0;
  std::vector<Factors> factors_;  // By run.
  std::vector<Level> shifts_;
  std::vector<double> shift_by_run_;
};

}  // namespace opbench::results
