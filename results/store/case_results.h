#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "results/run.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// A case's result in one run. Its numbers are those of rows, and its shard's if the run has shards.
struct StoredResult {
  std::int64_t run = 0;
  std::int64_t machine_id = 0;
  std::int64_t build_id = 0;  // 0 if the run was imported.
  CaseResult result = {};     // Without its name, axes, note and baseline.
};

// One case's results in the runs of one command, from the latest by date back. Only one of these
// may be open at a time.
class CaseResults {
 public:
  // With `from`, they start at that run.
  CaseResults(Database& database, std::int64_t case_id, std::string_view command,
              std::optional<std::int64_t> from = {});

  std::optional<StoredResult> next();

 private:
  Rows rows_;
};

}  // namespace opbench::results
