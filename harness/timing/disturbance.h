#pragma once

#include <optional>
#include <vector>

#include "harness/timing/clock.h"
#include "results/trial.h"

namespace opbench::harness {

// This records how long threads waited for a core in each round of a job.
class Disturbance {
 public:
  // If `waited` is empty, every round is quiet.
  Disturbance(Clock clock, Clock waited) : clock_(std::move(clock)), waited_(std::move(waited)) {}

  // A start ends the round before it, too.
  void start_round();
  void end_round();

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

    bool is_quiet() const;
  };

  Times close_round();

  Clock clock_;
  Clock waited_;
  std::optional<Times> start_;
  std::vector<Times> rounds_;
};

}  // namespace opbench::harness
