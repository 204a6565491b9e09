#pragma once

#include "results/exchange/imported.h"
#include "results/store/sqlite.h"

namespace opbench::results {

struct Stored {
  std::int64_t run = 0;
  bool is_new = false;  // It is false if the same results were there, so nothing was added.
};

// Call it in a transaction, with the import's date set. Cases are `new` until judge_imports() runs.
Stored store_imported(Database& database, const Imported& imported, const std::string& version);

// Takes back what was judged of an import, so that only what its file said is left.
void forget_verdicts(Database& database, std::int64_t run);

std::optional<Shift> read_shift(Database& database, std::int64_t run);
void store_shift(Database& database, std::int64_t run, const std::optional<Shift>& shift);

}  // namespace opbench::results
