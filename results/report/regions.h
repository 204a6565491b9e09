#pragma once

#include "results/report/table.h"
#include "results/run.h"

// These functions give the regions of a run's audited cases. The one that loses most comes first.
namespace opbench::results {

// Returns "assign at xassign.hpp:707", or "libfoo.so+0x1a40" where the module does not say.
std::string place_of(const Region& region);

// Returns lines about each wrong region of a decision: its place, its times, the gain, and advice.
Values describe_wrong_regions(const Decision& decision);

// Unless `all` is set, it ends after the first few dozen.
Table readable_regions(const Run& run, bool all);

// This one is for programs. Its columns are an interface.
Table region_table(const Run& run);

}  // namespace opbench::results
