#pragma once

#include "results/run.h"

// A case with the counter "weight" is a call that a model makes so many times. One with the counter
// "whole" runs that model.
namespace opbench::results {

// These are the times that one run of the model spends on something.
struct Spending {
  std::string name;
  double calls = 0;
  double before_ns = 0;
  double now_ns = 0;
  double low_ns = 0;  // These bound `now_ns`. Cases share errors, so the bounds just add up.
  double high_ns = 0;

  Interval ratio() const { return {now_ns / before_ns, low_ns / before_ns, high_ns / before_ns}; }
  double gain_ns() const { return now_ns - before_ns; }
};

struct WeightedChange {
  Spending total;                   // Its name is the subject's, if the run has several.
  std::vector<Spending> operators;  // The one that changed most comes first.
  std::optional<Spending> whole = {};
  std::int64_t uncompared = 0;  // These weighted cases have no ratio, and are left out.
};

// Returns one for each subject that has compared a weighted case.
std::vector<WeightedChange> weighted_changes(const Run& run);

}  // namespace opbench::results
