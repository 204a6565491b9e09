#pragma once

#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

// An invocation says how to call opbench so that it works on the same database.
struct Invocation {
  std::string program = "opbench";
  std::string database = {};  // It is empty for the default database.
  bool trust_archive = false;
};

// A finding is a case or decision that makes a run fail. An accepted or muted one is no finding.
struct Finding {
  std::string verdict;  // It is "failed", "changed", "slower" or "wrong".
  std::string name;     // It is the full name.
  std::string size;     // It includes the uncertainty.
  std::string detail;
  std::string command;  // This command reproduces the finding.
  double severity = 0;
  // Findings with the same symptom are taken to have one cause, and the worst stands for them.
  std::string symptom = {};
  std::string change = {};   // This is the size without its uncertainty.
  Values others = {};        // These are the full names of the rest.
  std::string company = {};  // This sentence says what they are.
  const Explanation* explanation = nullptr;
};

struct OperatorFindings {
  std::string op;
  std::vector<Finding> findings;
};

// Returns the family of a result or decision, with its subject if the run has several.
std::string group_of(const auto& item) {
  return with_library(item.library, family_of(item.name, item.params));
}

// Returns whether a commit's trailer can approve the findings of this run.
bool reads_trailers(const RunInfo& info);

// Groups the findings by operator. The worst group comes first, as does the worst finding in each.
// With `joins`, one finding stands for all that have its cause or its symptom.
std::vector<OperatorFindings> find_findings(const Run& run, const Invocation& invocation,
                                            bool joins = true);

// Returns " --name value", as shell words.
std::string option(const std::string& name, const std::string& value);

// Returns the selectors for exactly these axes, as shell words. An empty mode selects every mode.
std::string selectors_for(const Parameters& params);

// Returns text like "accepted by ann: the reason" or "muted until 2026-01-31 by ann: the reason".
std::string describe(const Waiver& waiver);

// Returns text like "+11.7% ±0.8" or "+1 allocation". The case must have a ratio.
std::string describe_size(const CaseResult& result);

// Returns text like "41.2 µs → 46.0 µs". The case must have a value and a ratio.
std::string describe_change(const CaseResult& result);

}  // namespace opbench::results
