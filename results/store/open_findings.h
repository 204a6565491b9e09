#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "results/store/sqlite.h"

// A finding stays open from run to run, until it is measured as mended or is accepted.
namespace opbench::results {

// Completes the verdicts of a `run` or an import from those before it. A slowdown or a wrong
// decision that it has not measured as mended is its own too, and a case that it skipped is
// unchecked if this kind of machine timed it before.
void carry_findings(Database& database, std::int64_t run);

// Whether the case was missing when it was last looked for, and someone accepted that.
bool is_retired(Database& database, std::int64_t case_id);

// Names of cases.
struct OpenFindings {
  std::set<std::string> cases;
  std::set<std::string> decisions;
};

// By run: its slowdowns, wrong decisions, and failed and unchecked cases, where no later run has
// measured them again and nobody has accepted them.
std::map<std::int64_t, OpenFindings> read_open_findings(Database& database);

}  // namespace opbench::results
