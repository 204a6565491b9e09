#include "results/gate/merge.h"

#include <set>

#include "results/gate/imports.h"
#include "results/gate/writer.h"
#include "results/judge/baselines.h"
#include "results/store/baselines.h"
#include "results/store/entries.h"

namespace opbench::results {
namespace {

void mark_uncompared(Database& database, std::int64_t run, const Absorbed& absorbed) {
  std::map<std::pair<std::int64_t, std::int64_t>, const Move*> theirs;
  for (const Move& move : absorbed.moves) {
    if (move.run < run) theirs[{move.case_id, move.build_id}] = &move;
  }
  bool is_changed = false;
  for (Entry& entry : read_entries(database, run)) {
    if (entry.command != "run" ||
        was_compared_here(entry, theirs[{entry.case_id, entry.baseline_id}],
                          read_moves(database, entry.case_id), absorbed.last_move))
      continue;
    entry.result.gap = Gap::kHistory;
    entry.result.note = "it was measured in a database that lacked the baseline which it has here";
    store_verdict(database, entry);
    is_changed = entry.is_finished;
  }
  if (is_changed) carry_findings(database, run, "run");
}

}  // namespace

std::vector<Merged> merge(Database& database, const std::vector<std::filesystem::path>& sources) {
  return join_shards(database, sources, [&](const Absorbed& absorbed) {
    for (const Move& move : absorbed.moves) move_baseline(database, move);
    std::set<std::int64_t> changed(absorbed.accepted_runs.begin(), absorbed.accepted_runs.end());
    for (const std::int64_t run : absorbed.runs) {
      mark_uncompared(database, run, absorbed);
      changed.insert(run);
    }
    judge_imports(database, changed);
  });
}

}  // namespace opbench::results
