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
  double window_ns = 0;        // The whole look runs a build for this long, or else is not taken.
  bool runs_plainly = false;   // In that look, the builds do not take turns.
  bool is_window_optional = false;  // Another case of its kernel may stand in for this one.
  int stretch = 1;                  // An earlier process found this for Trial::stretch.
  Redirections redirections = {};   // These are the candidate's.
  std::optional<Case> former = {};

  // Returns the case as the baseline knows it.
  const Case& baseline_id() const { return former ? *former : id; }

  BuildFile candidate(BuildFile file) const {
    file.redirections = redirections;
    return file;
  }

  // If not, the whole look is only for the time that is stored.
  bool compares_windows() const { return baseline && !identical && !has_same_code; }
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
