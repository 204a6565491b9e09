#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <functional>
#include <thread>
#include <vector>

#include "harness/inputs/tracker.h"
#include "harness/system/yardstick.h"

namespace opbench::harness {

// This says how far one pass over the cases has come.
struct Progress {
  static constexpr int kComparingCode = -1;  // This pass only finds the cases whose code changed.

  int pass = 0;  // Pass 0 measures every case. Later passes measure those still undecided.
  std::int64_t done = 0;
  std::int64_t total = 0;
  double share = 0;          // This share of the pass's expected time is done.
  double later_seconds = 0;  // Later passes should take this long over the cases done so far.
};

using ProgressHandler = std::function<void(const Progress&)>;

// Tests put a scripted clock here.
struct Timer {
  std::function<double()> seconds = [] { return steady_ns() / 1e9; };
  std::function<void(double)> sleep = [](double time) {
    std::this_thread::sleep_for(std::chrono::duration<double>(time));
  };
  std::function<double()> yardstick = yardstick_ns;
};

struct Schedule {
  results::Limits limits = {};
  ProcessOptions processes = {};
  ProgressHandler progress = [](const Progress& /*progress*/) {};
  // The first pass stops early enough to settle its suspects in this time. They are always settled.
  double budget_seconds = HUGE_VAL;
  Timer timer = {};
  Tracker* tracker = nullptr;  // If there is one, it prepares each group.
};

// An empty function leaves every case without a baseline.
using PairingOf = std::function<Pairing(const Case&)>;
std::vector<GroupRecord> pair_cases(const std::vector<Group>& groups, const PairingOf& pairing_of);

// Measures every group, then those with an open verdict again in one fresh process after another,
// until all are settled. `report` is called whenever a group's verdicts may have changed.
void measure(const Subject& subject, std::vector<GroupRecord> groups, const Schedule& schedule,
             const std::function<void(const GroupVerdicts&)>& report);

// This one only returns the final verdicts, as a run without its info.
results::Run measure(const Subject& subject, std::vector<GroupRecord> groups,
                     const Schedule& schedule);

}  // namespace opbench::harness
