#pragma once

#include <string>
#include <vector>

#include "harness/measure/job.h"
#include "harness/run/pairing.h"
#include "results/run.h"

namespace opbench::harness {

// All that has been measured of one case.
struct CaseRecord {
  results::Axes axes;
  Pairing pairing;
  Outcome latest = {};
  std::vector<results::Trial> trials = {};
  // The latest processes in which the baseline could not be timed, and the last reason.
  int baseline_failures = 0;
  std::string baseline_problem = {};

  bool is_alive() const { return latest.status == Outcome::Status::kTimed; }
  // One failure may be an accident, so the baseline gets a second, fresh process.
  bool has_broken_baseline() const { return baseline_failures >= 2; }
};

struct CaseVerdict {
  results::CaseResult result;
  bool pending = false;  // Another fresh process is needed.
};

// By its pairs where it can be, and by its history where they are blind.
CaseVerdict judge_case(const CaseRecord& record, double threshold);

}  // namespace opbench::harness
