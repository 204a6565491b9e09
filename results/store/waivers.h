#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/run.h"
#include "results/store/sqlite.h"

// Accepting and muting findings. Neither changes a stored verdict.
namespace opbench::results {

// Who says what of which cases.
struct Statement {
  std::string pattern;
  std::string library;  // Empty for every library.
  std::string who;
  std::string reason;
};

struct Accepted {
  std::string name;
  std::string library;
  std::int64_t run = 0;
  std::string verdict;          // Of the case, or "wrong" for its decision.
  std::optional<double> ratio;  // For a decision, the regret.
  std::string baseline;  // The hash of the case's new baseline. Empty for a decision, and for an
                         // imported case.
};

// Accepts what is flagged of the matching cases in a run, or else in the latest run of each: a
// slowdown or a blind spot moves the baseline to that run's build, on every machine. Throws
// InputError, and records nothing, if nothing is left to accept.
std::vector<Accepted> accept(Database& database, const Statement& statement,
                             std::optional<std::int64_t> run);

// Mutes the matching cases through `until`, a date in UTC, in place of any earlier mute of the same
// pattern. Returns how many known cases match. Throws InputError if none does, or if the date is
// past and so ends no mute.
std::int64_t mute(Database& database, const Statement& statement, const std::string& until);

// Gives a run's slowdowns and wrong decisions their waivers, as of today.
void apply_waivers(Database& database, Run& run);

// In UTC: "2026-01-31".
std::string today(Database& database);

}  // namespace opbench::results
