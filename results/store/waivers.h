#pragma once

#include "results/entry.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// A statement records who accepted or muted which cases, and why.
struct Statement {
  std::string pattern;
  std::string library;  // It is empty for every library.
  std::string who;
  std::string reason;
  std::string commit = {};  // Its trailer has made the statement.
};

// Returns the statement's row. With a date it is a mute, and otherwise a use of `accept`.
std::int64_t store_statement(Database& database, const Statement& statement,
                             std::string_view until = "");

void store_acceptance(Database& database, std::int64_t statement, const Entry& entry,
                      std::string_view verdict, int threads);

// Returns the names of the cases that were accepted in a run.
Values read_accepted(Database& database, std::int64_t number);

// Returns the last mute of each pattern, with the one that lasts longest first. A mute that has
// ended is of the kind kExpired. An empty library stands for all. They are as they were at `time`,
// which by default is now.
std::vector<std::pair<std::string, Waiver>> read_mutes(Database& database,
                                                       const std::string& library,
                                                       const std::string& time = "");

// Returns the date in UTC: "2026-01-31".
std::string today(Database& database);

}  // namespace opbench::results
