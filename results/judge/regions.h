#pragma once

#include "results/judge/region_calls.h"
#include "results/region.h"
#include "results/trial.h"

namespace opbench::results {

// In one process, a case ran as it is and with one region forced the other way, in the same rounds.
struct RegionTrial {
  Trial whole;  // Its candidate is the case as it is, and its baseline the forced one.
  // One call of the region itself took this long.
  double auto_ns = 0;
  double other_ns = 0;
};

// This is all that has been measured of one region.
struct RegionRecord {
  Region region;  // Its times come from a first survey, in which all regions were forced at once.
  CallClass calls = {};
  int team = 1;  // Its parallel mode has this many threads.
  bool has_inner_regions = false;
  double case_ns = 0;
  bool was_wrong = false;
  std::vector<RegionTrial> trials = {};
};

struct RegionVerdict {
  Region region;
  bool pending = false;  // Another fresh process is needed.
};

// A region is wrong if the whole case gains by its other mode. The gain must be as much as the
// tolerance allows the region's own time, and by default 1% of the case. Without trials, a region
// is right if its own times are far from that.
RegionVerdict judge_region(const RegionRecord& record, double tolerance);

}  // namespace opbench::results
