#pragma once

#include <set>

#include "results/report/findings.h"

namespace opbench::results {

// This says what the user can do about the gaps of one run.
class Fixes {
 public:
  Fixes(const Run& run, Invocation invocation);

  // Returns empty text if the case has no gap.
  std::string of(const CaseResult& result) const;
  // Returns the cause of a case's gap, and how to fix it. The case must have a gap.
  std::string describe(const CaseResult& result) const;

 private:
  std::string or_accept(const char* fix, const CaseResult& result) const;

  const RunInfo& info_;
  Invocation invocation_;
  std::set<std::string> with_new_cases_;  // A case of these subjects may have been renamed.
  bool has_findings_;  // A command that accepts every case would accept more than one gap.
};

}  // namespace opbench::results
