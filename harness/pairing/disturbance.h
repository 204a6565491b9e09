#pragma once

#include <optional>
#include <vector>

#include "results/trial.h"

namespace opbench::harness {

// A time is spoilt if threads waited for a core for more than this share of it.
inline constexpr double kMaxWaitShare = 0.05;

// This records how long threads waited for a core in each round of a job.
class Disturbance {
 public:
  void add_round(double ns, double waited_ns) { rounds_.push_back({ns, waited_ns}); }

  // Returns whether the waits are too long for all the rounds to be taken as they are.
  bool is_heavy() const;
  // Returns whether quiet rounds occur, and more of them are needed.
  bool is_worth_outlasting() const;

  // Returns the trials without their disturbed rounds, or nothing if too few would be left.
  std::optional<std::vector<results::Trial>> quiet_rounds_of(
      std::vector<results::Trial> trials) const;

 private:
  struct Times {
    double ns = 0;
    double waited_ns = 0;

    bool is_quiet() const { return waited_ns <= kMaxWaitShare * ns; }
  };

  std::vector<Times> rounds_;
};

}  // namespace opbench::harness
