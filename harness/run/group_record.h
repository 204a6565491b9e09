#pragma once

#include <optional>
#include <vector>

#include "harness/cases/expand.h"
#include "harness/run/case_record.h"
#include "results/run.h"

namespace opbench::harness {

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
  bool judge_decision(double tolerance, std::optional<results::Decision>& decision) const;

  Axes axes_;
  std::vector<CaseRecord> cases_;
};

}  // namespace opbench::harness
