#pragma once

#include "results/exchange/imported.h"
#include "results/store/sqlite.h"

namespace opbench::results {

struct Stored {
  std::int64_t run = 0;
  bool is_new = false;  // Otherwise the same results were there already, and nothing was added.
};

// Whole or not at all. It must have a date. Its cases are `new` until judge_imports() is called.
Stored store_imported(Database& database, const Imported& imported, const std::string& version);

}  // namespace opbench::results
