#pragma once

#include "results/judge/ancestry.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// Records what the head of a lineage has made of the findings, for all its cases or for one. Only a
// `run` or an import has any. A skipped case that this kind of machine timed before gets its gap.
void record_findings(Database& database, const Lineage& lineage,
                     std::optional<std::int64_t> case_id = {});

// Does so afresh for these runs, in the order of their dates.
void renew_findings(Database& database, const std::function<bool(const RunHeading&)>& is_meant);

}  // namespace opbench::results
