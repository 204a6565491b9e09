#pragma once

#include <string>

#include "results/judge/summary.h"
#include "results/run.h"

// A headline is the first line of every report.
namespace opbench::results {

struct Headline {
  std::string word;  // It is "PASS", "PASS, but", "FAIL" or "BROKEN".
  std::string text;  // With the word, it fits 80 columns.
  std::string more;  // This sentence has what did not fit, if anything.

  std::string sentences() const { return more.empty() ? text : text + ' ' + more; }
};

// A bare PASS means that every case with a baseline was compared with it.
Headline headline(const Run& run, const Summary& summary);

// Returns why the run has status 3, apart from its failed cases, or else empty text.
std::string why_broken(const Run& run, const Summary& summary);

// Returns why an unfinished run has no end, such as "shard 2 of 3 is missing or unfinished".
std::string why_unfinished(const RunInfo& info);

// Returns text like "run 5 of builtin fails too".
std::string describe(const OtherRun& other);

}  // namespace opbench::results
