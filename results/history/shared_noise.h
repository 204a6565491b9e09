#pragma once

#include <array>
#include <span>
#include <vector>

#include "results/history/steps.h"
#include "results/history/timeline.h"

namespace opbench::results {

// These are the runs in which a case has a time, and the logarithms of those times.
struct Logs {
  std::vector<std::size_t> runs;
  std::vector<double> values;
};

Logs logs_of(const Times& times);

// A timeline's cases share some noise, such as a busy night or another host under the same name. It
// is modelled as a few factors, each with a value for every run. Each case follows a factor by its
// own amount. The first factor is the median case, and its steps are shifts of whole runs.
class SharedNoise {
 public:
  static constexpr std::size_t kFactors = 3;
  using Factors = std::array<double, kFactors>;

  // If the sample has too few cases, no shared noise is found and none is removed.
  SharedNoise(std::span<const Times> noise_sample, std::size_t runs,
              const Sensitivity& sensitivity);

  // Returns a case's logarithms with the shifts and the first `factors` factors taken out.
  std::vector<double> remove_from(const Logs& logs, std::size_t factors = kFactors) const;

  // Returns levels that cover all the runs. Each step between two of them is a shift.
  const std::vector<Level>& shifts() const { return shifts_; }
  // Returns how far the median case lay from its usual time in a run, shifts included.
  double median_at(std::size_t run) const { return shift_by_run_[run] + factors_[run][0]; }

 private:
  void fit(const std::vector<Logs>& cases, const std::vector<std::vector<double>>& levels);
  void set_factor(std::size_t k, const std::vector<double>& values);

  Sensitivity sensitivity_;
  std::size_t count_ = 0;
  std::vector<Factors> factors_;  // It has an element for each run.
  std::vector<Level> shifts_;
  std::vector<double> shift_by_run_;
};

}  // namespace opbench::results
