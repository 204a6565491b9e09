#pragma once

#include <string>

#include "results/judge/summary.h"
#include "results/run.h"

// The first line of every report.
namespace opbench::results {

struct Headline {
  std::string word;  // "PASS", "PASS, but", "FAIL" or "BROKEN"
  std::string text;
};

// A bare PASS means that every case with a baseline was compared with it.
Headline headline(const Run& run, const Summary& summary);

// Why the run has status 3, apart from its failed cases; or empty.
std::string why_broken(const Run& run, const Summary& summary);

// Of a run that has no end: "shard 2 of 3 is missing or unfinished".
std::string why_unfinished(const RunInfo& info);

// "run 5 of builtin fails too"
std::string describe(const OtherRun& other);

}  // namespace opbench::results
