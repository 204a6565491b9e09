#pragma once

#include <set>
#include <span>

#include "results/entry.h"

// These functions say which stored runs give the verdict when none is named.
namespace opbench::results {

// A run counts with all its cases, or with its open findings alone. If it is recent, the cases that
// it left uncompared count too.
enum class Relevance { kWhole, kFindingsAndDoubts, kFindings };

// The latest run of any kind counts whole, and so does each library's latest `run` or night of
// imports. So does that of each other compiler on the same night. The runs come latest first.
std::vector<Relevance> relevance_of(std::span<const RunHeading> runs);

// Both sets hold names of cases.
struct OpenFindings {
  std::set<std::string> cases;
  std::set<std::string> decisions;
};

// Returns only what is open of a run, or nothing if all of that is accepted or muted.
std::optional<Run> excerpt_of(Run run, const OpenFindings& open);

// Joins the parts into runs, and returns the first with the worst status. Its `others` names the
// rest that are not clean.
Run worst_of(std::vector<Run> parts);

// Returns what is unsettled of a run, if that alone breaks the strictness.
std::optional<Run> unsettled_part_of(Run run, const std::set<std::string>& unsettled,
                                     const Strictness& strictness);

}  // namespace opbench::results
