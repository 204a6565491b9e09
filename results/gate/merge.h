#pragma once

#include "results/store/shards.h"

namespace opbench::results {

// Brings in the sources, and joins their shards. A baseline moves only if a source moved it from
// the very build that is in force here, and a result that was judged against another is unchecked.
std::vector<Merged> merge(Database& database, const std::vector<std::filesystem::path>& sources);

}  // namespace opbench::results
