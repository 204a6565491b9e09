#pragma once

#include <cstdint>

#include "results/store/sqlite.h"

namespace opbench::results {

struct Pruned {
  std::int64_t runs = 0;  // This many runs lose their samples.
  std::int64_t samples = 0;
  std::int64_t archives = 0;
  std::int64_t archive_bytes = 0;
};

// Drops the raw samples of runs that are more than `days` days old. Drops the archived builds and
// inputs that are no baseline, and were measured neither since then nor in their library's latest
// run. With `dry_run` it only counts; otherwise it needs the WriterLock.
Pruned prune(Database& database, std::int64_t days, bool dry_run);

}  // namespace opbench::results
