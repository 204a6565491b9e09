#pragma once

#include <set>

#include "results/exchange/imported.h"
#include "results/store/sqlite.h"

namespace opbench::results {

struct Intake {
  enum class Outcome { kAdded, kKnown, kRestated };

  std::int64_t run = 0;  // It is the id of the last of the file's runs.
  Outcome outcome = Outcome::kAdded;
  std::set<std::int64_t> changed = {};  // These runs await judge_imports().
  Values warnings = {};
};

// Stores what is new in a file. A run that was stored from the same file under other names takes
// the file's, and a series whose name has gained its parameters is carried over. Call it in a
// transaction, with the import's date set.
Intake take_in(Database& database, const Imported& imported, const std::string& version);

}  // namespace opbench::results
