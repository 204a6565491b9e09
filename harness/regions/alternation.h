#pragma once

#include "harness/regions/survey.h"

// Two long calls of a case differ by more than a small region gains. If the region is called many
// times, it can take its turns within one call instead, in blocks of a few calls.
namespace opbench::harness {

bool can_alternate(const FoundRegion& region);

// Makes two calls of the case. Returns nothing if the region's calls have not kept their places.
std::optional<results::RegionTrial> alternate(ForcedCase& forced, const FoundRegion& region);

}  // namespace opbench::harness
