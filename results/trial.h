#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/sketch.h"

namespace opbench::results {

// These are one build's samples, one for each round of the sharp look. Each is for one call, in its
// metric's unit.
struct Series {
  int threads = 1;
  std::vector<double> values = {};
  std::optional<double> mean = {};  // The whole look found this, if the build had a window.

  bool operator==(const Series&) const = default;
};

// These reasons to distrust a trial may pass, so a later process may fare better.
inline constexpr const char* kBusyMachine = "the machine was busy";
inline constexpr const char* kCoresInTurns = "the cores did not run side by side";

// A trial is one case, measured in one process. Samples with the same index, in both builds and in
// the trials of the case's other modes, come from the same round.
struct Trial {
  int process = 0;              // 0 is the first pass over all cases; each later one is fresh.
  std::int64_t iterations = 1;  // A sample is made of this many calls.
  Series candidate = {};
  Series baseline = {};       // It has no samples if there was nothing to pair with.
  std::string distrust = {};  // This says why the cores could not be trusted with parallel work.
  double window_ns = 0;       // The whole look ran a build for this long.
  bool was_window_disturbed = false;
  bool was_window_spared = false;  // Another shape of its kernel was found steady in its place.
  int stretch = 1;          // The sharp look's turns had to be this many times as long as usual.
  double yardstick_ns = 0;  // It is measured only beside the trials that check a suspect.
  bool has_new_work =
      false;                // Both builds ran a newer version of the benchmark than the baseline's.
  double resolution = 0.5;  // Counts that differ by less than this are alike.

  void take_whole_look(const Trial& other) {
    candidate.mean = other.candidate.mean;
    baseline.mean = other.baseline.mean;
    window_ns = other.window_ns;
    was_window_disturbed = other.was_window_disturbed;
  }

  bool operator==(const Trial&) const = default;
};

// These are the three modes of one case, interleaved in one process.
struct ModeTrials {
  Trial always;
  Trial automatic;
  Trial never;
};

// These are the figures that a benchmark reports beside its time, by name.
using Counters = std::map<std::string, double>;

// This is what a comparison of the machine code that two builds execute for a case has found.
struct CodeComparison {
  bool has_only_moved = false;  // The code and the data are the same, at other addresses.
  std::string problem = {};     // This says why the code could not be compared.
};

// This places a case among the machine's limits. A figure that is not known is 0.
struct Roofline {
  double flops = 0;             // One call makes this many arithmetic operations.
  double peak_gflop_per_s = 0;  // This is for the case's dtype, on its threads.
  double peak_gb_per_s = 0;     // This is for as many bytes as it moves, on its threads.
};

// This is what a process answers when it is asked to measure a case.
struct Outcome {
  enum class Status { kTimed, kSkipped, kFailed, kThrottled };

  Status status = Status::kTimed;
  std::string reason = {};            // This says why the case was not timed.
  std::string baseline_problem = {};  // This says why its baseline was not timed.
  Trial trial = {};
  std::string route = {};
  std::int64_t bytes = 0;
  std::string tuner_view = {};         // This is what auto's tuner expected, if the subject says.
  std::optional<double> copy_ns = {};  // A device copy of as many bytes takes this long.
  Counters counters = {};
  std::optional<CodeComparison> code = {};
  // A case that lacks always was timed on one thread and on all.
  std::optional<ModeTrials> two_modes = {};
  Roofline roofline = {};
  // A case whose baseline is its reference has these.
  std::optional<CallSketch> sketch = {};
  std::optional<CallSketch> baseline_sketch = {};
};

}  // namespace opbench::results
