#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/run/bench.h"
#include "harness/run/group_record.h"

namespace opbench::harness {

// How far one pass over the cases has come.
struct Progress {
  int pass = 0;  // 0 measures every case; each later one, those still open.
  std::int64_t done = 0;
  std::int64_t total = 0;
  double share = 0;  // Of the pass's expected time.
};

using ProgressHandler = std::function<void(const Progress&)>;

struct Campaign {
  results::Limits limits;
  std::uint64_t seed = 0;
  PairingOf pairing_of;
  // Called whenever a group's verdicts may have changed.
  std::function<void(const GroupVerdicts&)> report;
  ProgressHandler progress = [](const Progress& /*progress*/) {};
  // No group is begun once this would leave no time to settle the suspects. They always are.
  double budget_seconds = HUGE_VAL;
};

// Measures every group, then those with an open verdict again in one fresh process after another,
// until all are settled.
void conduct(const Campaign& campaign, const std::vector<Group>& groups, Bench& bench);

}  // namespace opbench::harness
