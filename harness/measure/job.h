#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/load/library_file.h"
#include "harness/measure/sampler.h"
#include "results/axes.h"
#include "results/trial.h"

namespace opbench::harness {

struct JobCase {
  std::string mode;
  std::optional<LibraryFile> baseline = {};  // The library to pair with.
  bool identical = false;  // It is this very library, so the pair earns no extra rounds.
  bool apart = false;      // That library cannot share a process with this one.
  double threshold = results::Limits().threshold;
};

// Some modes of one case, to be timed together.
struct Job {
  results::Axes axes;
  std::vector<JobCase> cases = {};
  int process = 0;
  Effort effort = {};
};

struct Outcome {
  enum class Status { kTimed, kSkipped, kFailed, kThrottled };

  Status status = Status::kTimed;
  std::string reason = {};            // Unless timed.
  std::string baseline_problem = {};  // Why the baseline could not be timed, if so.
  results::Trial trial = {};
  std::string route = {};
  std::int64_t bytes = 0;
  std::string tuner_view = {};         // What auto's tuner believed, if the library says.
  std::optional<double> copy_ns = {};  // Of a device copy that moves as many bytes.
};

// Which code of a job is running, and so is to blame if the process dies.
struct alignas(8) Culprit {
  int index = -1;  // Into Job::cases. -1: something that they all share.
  bool baseline = false;
};

}  // namespace opbench::harness
