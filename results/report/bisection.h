#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/judge/estimate.h"
#include "results/report/format.h"

namespace opbench::results {

struct BisectStep {
  std::string commit;
  std::string subject;
  std::string verdict = {};  // "good", "bad" or "skip", as git has them. Empty if it was not tried.
  std::optional<Interval> ratio = {};  // To the good commit.
  std::string note = {};
};

struct Bisection {
  std::string name;               // Of the case.
  std::vector<BisectStep> steps;  // In the order taken. The first is the bad commit.
  // The first slow commit; or, where skipped ones come just before it, all that it could be.
  std::vector<BisectStep> suspects;
};

// "1a2b3c4d  bad  +11.7% ±0.8  its subject"
std::string describe(const BisectStep& step);

std::string render(const Bisection& bisection, Format format);

}  // namespace opbench::results
