#pragma once

#include <vector>

#include "results/history/timeline.h"
#include "results/store/sqlite.h"

// History is what `run` measured and what was imported. Sweeps and comparisons are no part of it.
namespace opbench::results {

// The label is a glob, and the machine one or a part of a kind's name. What is empty matches every
// run.
struct HistoryFilter {
  std::string pattern;
  std::string library = {};
  std::string label = {};
  std::string machine = {};
};

// Those in which a matching case has a time. Throws InputError if no case matches.
std::vector<Timeline> read_timelines(Database& database, const HistoryFilter& filter);

// Every case of a run's own timeline, over at most so many runs that end with it. Without runs if
// that run is no part of history.
Timeline read_timeline_to(Database& database, const RunInfo& last, std::size_t runs);

}  // namespace opbench::results
