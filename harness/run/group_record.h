#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/cases/expand.h"
#include "harness/measure/job.h"
#include "results/run.h"

namespace opbench::harness {

// What a case is compared with.
struct Pairing {
  std::string hash = {};     // Of its baseline. Empty if it has none.
  std::string path = {};     // Where to load that from. Empty if it must not be loaded.
  std::string problem = {};  // Why not.
  bool identical = false;    // It is the very build that is being measured.
  bool apart = false;        // It uses another OpenMP runtime.
};

using PairingOf = std::function<Pairing(const Axes&)>;

struct GroupVerdicts {
  std::vector<results::CaseResult> cases;
  std::optional<results::Decision> decision;
  std::vector<JobCase> pending;  // What the next fresh process must measure.
};

// All that has been measured of one group, and what follows from it.
class GroupRecord {
 public:
  GroupRecord(const Group& group, const PairingOf& pairing_of);

  const Axes& axes() const { return axes_; }

  // `outcomes` answer `cases`.
  void add(const std::vector<JobCase>& cases, const std::vector<Outcome>& outcomes);

  GroupVerdicts judge(const results::Limits& limits) const;

 private:
  struct CaseRecord {
    Axes axes;
    Pairing pairing;
    Outcome latest = {};
    std::string baseline_problem = {};
    std::vector<results::Trial> trials = {};

    bool is_alive() const { return latest.status == Outcome::Status::kTimed; }
  };

  // Whether another process is needed.
  static bool judge_case(const CaseRecord& record, double threshold, results::CaseResult& result);
  bool judge_decision(double tolerance, std::optional<results::Decision>& decision) const;

  Axes axes_;
  std::vector<CaseRecord> cases_;
};

}  // namespace opbench::harness
