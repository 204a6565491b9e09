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

// This says how far one stage of a run has come.
struct Progress {
  enum class Stage { kComparingCode, kMeasuring, kRechecking };

  Stage stage = Stage::kMeasuring;
  std::int64_t done = 0;
  std::int64_t total = 0;
  double share = 0;  // This share of the expected time is done, that of later stages included.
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
  std::vector<int> cpus = {};  // The windows of small, serial cases run side by side on these.
  Timer timer = {};
  Tracker* tracker = nullptr;  // If there is one, it prepares each group.
};

// An empty function leaves every case without a baseline.
using PairingOf = std::function<Pairing(const Case&)>;
std::vector<GroupRecord> pair_cases(const std::vector<Group>& groups, const PairingOf& pairing_of);

// Measures every group, then those with an open verdict again in one fresh process after another,
// the worst first, until all are settled. `report` is called whenever a group's verdicts may have
// changed.
void measure(const Subject& subject, std::vector<GroupRecord> groups, const Schedule& schedule,
             const std::function<void(const GroupVerdicts&)>& report);

// This one only returns the final verdicts, as a run without its info.
results::Run measure(const Subject& subject, std::vector<GroupRecord> groups,
                     const Schedule& schedule);

}  // namespace opbench::harness
