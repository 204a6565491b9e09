#pragma once

#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

// How to call opbench so that it works on the same database.
struct Invocation {
  std::string program = "opbench";
  std::string database = {};  // Empty if it is the default one.
  bool trust_archive = false;
};

// A case or decision that makes a run fail: one that is accepted or muted is none.
struct Finding {
  std::string verdict;  // "failed", "slower" or "wrong"
  std::string name;
  std::string size;  // With its uncertainty.
  std::string detail;
  std::string command;  // Reproduces it.
  double severity = 0;
};

struct OperatorFindings {
  std::string op;
  std::vector<Finding> findings;
};

// A case's operator; for an imported one, its name up to the first slash.
std::string group_of(const std::string& name, const Axes& axes);

// Grouped by operator. The worst group comes first, as does the worst finding in each.
std::vector<OperatorFindings> find_findings(const Run& run, const Invocation& invocation);

// " --name value", as shell words.
std::string option(const std::string& name, const std::string& value);

// The selectors for exactly these axes, as shell words. An empty mode selects every mode.
std::string selectors_for(const Axes& axes);

// "accepted by ann: the reason", "muted until 2026-01-31 by ann: the reason"
std::string describe(const Waiver& waiver);

// What the user can do about a gap; empty if there is none.
std::string mend_of(Gap gap, const RunInfo& info);

// Its cause and its mend, for a case that has a gap.
std::string describe_gap(const CaseResult& result, const RunInfo& info);

// "41.2 µs → 46.0 µs", for a case that has a time and a ratio.
std::string describe_change(const CaseResult& result);

}  // namespace opbench::results
