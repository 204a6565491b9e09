#pragma once

#include <vector>

#include "results/history/timeline.h"
#include "results/judge/ancestry.h"
#include "results/store/sqlite.h"

// History is what `run` measured and what was imported. Sweeps and comparisons are no part of it.
namespace opbench::results {

// The label is a glob. The machine is a kind's whole name, or else a glob for a part of that name.
// An empty library, label or machine matches every run.
struct HistoryFilter {
  std::string pattern;
  std::string library = {};
  std::string label = {};
  std::string machine = {};
  std::vector<Lineage> lineages = {};  // Each has timelines of its own. Imports are in all.
};

// Returns the timelines in which a matching case has a time. Throws InputError if no case matches.
std::vector<Timeline> read_timelines(Database& database, const HistoryFilter& filter);

// Returns a lineage's timelines with their runs, but without their cases.
std::vector<Timeline> read_outlines(Database& database, const Lineage& lineage);

// Adds to an outline every case that has a time in its runs.
void read_all_tracks(Database& database, Timeline& timeline);

// Returns the timeline of all the cases of `last`, over at most `runs` runs that end with it. The
// timeline has no runs if `last` is no part of history.
Timeline read_timeline_to(Database& database, const RunInfo& last, const Lineage& lineage,
                          std::size_t runs);

}  // namespace opbench::results
