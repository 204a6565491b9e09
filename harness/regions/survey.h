#pragma once

#include "harness/regions/forced_case.h"
#include "harness/regions/place.h"
#include "results/judge/regions.h"

namespace opbench::harness {

// This is a region that can be forced alone.
struct FoundRegion {
  results::RegionRecord record;
  Forcing other_mode;

  // Returns whether this call of a turn is one of the region's.
  bool has(const RegionCall& call) const;
};

struct RegionSurvey {
  double case_ns = 0;
  std::vector<FoundRegion> regions = {};
  results::Audit rest = {};  // These regions cannot be audited.
};

// Finds the case's regions, and times each in the three modes. Throws Failure if the case fails
// with nothing forced.
RegionSurvey survey_regions(ForcedCase& forced, Places& places);

}  // namespace opbench::harness
