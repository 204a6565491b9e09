#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/judge/estimate.h"
#include "results/report/table.h"

namespace opbench::results {

struct BisectStep {
  std::string commit;
  std::string subject;
  std::string verdict = {};  // It is git's "good", "bad" or "skip", or empty if not tried.
  std::optional<Interval> ratio = {};  // It is this commit's time over the good commit's.
  std::string note = {};
};

struct Bisection {
  std::string name;               // This is the case's name.
  std::vector<BisectStep> steps;  // They are in the order taken, the bad commit first.
  // This holds the first slow commit, or all candidates if skipped commits come just before it.
  std::vector<BisectStep> suspects;
};

// Returns a line like "1a2b3c4d  bad  +11.7% ±0.8  its subject".
std::string describe(const BisectStep& step);

std::string render(const Bisection& bisection, Format format);

}  // namespace opbench::results
