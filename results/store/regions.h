#pragma once

#include <span>

#include "results/region.h"
#include "results/store/sqlite.h"

// These functions write and read the regions of one case in one run, in their order.
namespace opbench::results {

// The case's decision must be stored already. Any regions that it had are replaced.
void store_regions(Database& database, std::int64_t run, std::int64_t case_id,
                   std::span<const Region> regions);

std::vector<Region> read_regions(Database& database, std::int64_t run, std::int64_t case_id);

}  // namespace opbench::results
