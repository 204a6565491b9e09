#pragma once

#include "harness/regions/forced_case.h"
#include "harness/regions/place.h"
#include "results/judge/regions.h"

namespace opbench::harness {

// This is a region that can be forced alone.
struct FoundRegion {
  results::RegionRecord record;
  Forcing other_mode;
  // If its site has a period, these are its calls' positions in that, and the time that they span.
  std::size_t period = 0;
  std::vector<std::uint32_t> places = {};
  double span_ns = 0;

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
