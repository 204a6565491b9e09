#pragma once

#include "results/judge/ancestry.h"
#include "results/store/sqlite.h"

namespace opbench::results {

std::shared_ptr<const Ancestry> read_ancestry(Database& database);
Lineage read_lineage(Database& database, std::int64_t run);

void store_edges(Database& database, const std::vector<Edge>& edges);

// Returns the commits that have a run.
Values read_commits(Database& database);

}  // namespace opbench::results
