#pragma once

#include "results/judge/case_record.h"

namespace opbench::results {

// This asks a process to measure one case, and to pair it with a baseline if one is given.
struct JobCase {
  Case id;
  std::optional<BuildFile> baseline = {};
  bool identical = false;  // The baseline is this very build, so the pair earns no extra rounds.
  bool apart = false;      // The baseline cannot share a process with this build.
  double threshold = Limits().threshold;
  bool is_suspect = false;     // It is time to compare the two builds' code, where a subject can.
  bool has_same_code = false;  // Like an identical build, such a pair earns no extra rounds.
};

struct GroupVerdicts {
  std::vector<CaseResult> cases;
  std::optional<Decision> decision;
  std::vector<JobCase> pending;  // The next fresh process must measure these.
};

// This is all that has been measured of cases that differ only in their mode.
struct GroupRecord {
  std::vector<CaseRecord> cases;

  // There is one outcome for each case in `asked`, in the same order.
  void add(const std::vector<JobCase>& asked, const std::vector<Outcome>& outcomes);
};

GroupVerdicts judge_group(const GroupRecord& group, const Limits& limits);

}  // namespace opbench::results
