#pragma once

#include "results/judge/regions.h"
#include "results/run.h"

// These functions say how to fix a wrong region.
namespace opbench::results {

// Returns text like "serial below about 4 µs of work".
std::string advise(const Region& region, const RegionRecord& record);

// Where cases differ only in a size, their regions show the threshold in terms of that size. This
// puts that in front of the advice for each wrong region.
void advise_by_size(std::vector<Decision>& decisions);

}  // namespace opbench::results
