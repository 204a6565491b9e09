#pragma once

#include <string>
#include <vector>

#include "results/judge/outputs.h"
#include "results/judge/pairing.h"
#include "results/judge/slowdown.h"
#include "results/run.h"

namespace opbench::results {

// This is all that has been measured of one case.
struct CaseRecord {
  Case id;
  Pairing pairing;
  Outcome latest = {};
  std::vector<Trial> trials = {};
  // The baseline could not be timed in this many processes in a row. The last one gave the reason.
  int baseline_failures = 0;
  std::string baseline_problem = {};
  std::optional<CodeComparison> code = {};
  std::vector<ModeTrials> two_modes = {};
  std::optional<Audit> audit = {};
  std::shared_ptr<const UsedFiles> files = {};
  std::vector<PairedOutputs> outputs = {};
  Siblings siblings = {};

  // Returns the case as the baseline knows it.
  const Case& baseline_id() const { return pairing.former ? *pairing.former : id; }
  bool is_alive() const { return latest.status == Outcome::Status::kTimed; }
  // Returns whether the code chooses its threads itself. A case without a mode does.
  bool decides() const {
    return !is_count(id.params) && (id.params["mode"] == "auto" || id.params["mode"].empty());
  }
  // One failure may be an accident, so the baseline gets a second, fresh process.
  bool has_broken_baseline() const { return baseline_failures >= 2; }
};

struct CaseVerdict {
  CaseResult result;
  bool pending = false;         // Another fresh process is needed.
  bool awaits_history = false;  // That process must show whether the time has left its usual level.
};

// Returns whether a case has the baseline's code, and has shown no change that a move of that code
// could not explain. Further processes can then only tell `same` from `layout`.
bool is_settled_by_code(const CaseRecord& record, double threshold);

// Returns the result of a case that is not timed, since its pairing has the same code.
CaseResult judge_by_code(const CaseRecord& record);

// Judges the stored result of a build that cannot be run again, against the pairing's past value.
CaseResult judge_stored(CaseResult result, const Pairing& pairing, double threshold);

// A case is judged by its pairs where it can be, and by its history where pairs cannot tell.
CaseVerdict judge_case(const CaseRecord& record, double threshold);

}  // namespace opbench::results
