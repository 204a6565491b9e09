#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/run.h"
#include "results/store/sqlite.h"

// What people have said of findings. It changes no stored verdict.
namespace opbench::results {

// Who says what of which cases.
struct Statement {
  std::string pattern;
  std::string library;  // Empty for every library.
  std::string who;
  std::string reason;
};

// Stores a statement, and returns its row. `action` is "accept" or "mute".
std::int64_t record(Database& database, std::string_view action, const Statement& statement,
                    std::string_view until = "");

// Mutes the matching cases through `until`, a date in UTC, in place of any earlier mute of the same
// pattern. Returns how many known cases match. Throws InputError if none does, or if the date is
// past and so ends no mute.
std::int64_t mute(Database& database, const Statement& statement, const std::string& until);

// A library's mutes, as of today.
class Mutes {
 public:
  Mutes(Database& database, const std::string& library);

  // The one that lasts longest, even if it has expired.
  std::optional<Waiver> of(const std::string& case_name) const;

 private:
  std::vector<std::pair<std::string, Waiver>> by_pattern_;
};

// An acceptance covers the runs of the accepted build that there were. Later ones have the new
// baseline.
std::optional<Waiver> find_acceptance(Database& database, std::int64_t case_id, std::int64_t run,
                                      const CaseResult& result);

// It covers every run in which auto errs the same way: by going parallel, or by staying serial.
std::optional<Waiver> find_accepted_decision(Database& database, std::int64_t case_id, int threads);

// Gives a run's slowdowns, wrong decisions and gaps their waivers, as of today.
void apply_waivers(Database& database, Run& run);

// In UTC: "2026-01-31".
std::string today(Database& database);

}  // namespace opbench::results
