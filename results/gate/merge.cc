#include "results/gate/merge.h"

#include <set>

#include "results/gate/baselines.h"
#include "results/gate/findings.h"
#include "results/gate/imports.h"
#include "results/judge/baselines.h"
#include "results/store/ancestry.h"
#include "results/store/entries.h"

namespace opbench::results {
namespace {

// A database that began from nothing does not know which of our runs are its ancestors. So a run
// that descends from none of them is taken to come after them all.
Lineage lineage_here(const std::shared_ptr<const Ancestry>& ancestry, std::int64_t id,
                     const Absorbed& absorbed) {
  RunHeading run = ancestry->run(id);
  const auto is_our_ancestor = [&](const RunHeading& other) {
    return other.id <= absorbed.last_run && other.library == run.library &&
           ancestry->descends(run, other.place);
  };
  if (!absorbed.knows_our_runs && std::ranges::none_of(ancestry->runs(), is_our_ancestor))
    run.branch.reset();
  return {ancestry, run};
}

void mark_uncompared(Database& database, const Lineage& lineage, const Renamed& renamed,
                     const Absorbed& absorbed) {
  const std::int64_t run = lineage.head().id;
  std::map<std::pair<std::int64_t, std::int64_t>, const Move*> theirs;
  for (const Move& move : absorbed.moves) {
    if (move.run < run) theirs[{move.case_id, move.build_id}] = &move;
  }
  for (const Entry& entry : read_entries(database, run)) {
    const std::vector<Move> moves = read_moves(database, lineage, entry.case_id, renamed);
    if (entry.command == "run" &&
        !was_compared_here(entry, theirs[{entry.case_id, entry.baseline_id}], moves,
                           absorbed.last_move)) {
      store_gap(database, run, entry.case_id, Gap::kHistory,
                "it was measured in a database that lacked the baseline which it has here");
    }
  }
}

}  // namespace

std::vector<Merged> merge(Database& database, const std::vector<std::filesystem::path>& sources) {
  return join_shards(database, sources, [&](const Absorbed& absorbed) {
    const auto ancestry = read_ancestry(database);
    std::map<std::int64_t, std::pair<Lineage, Renamed>> known;
    const auto line_of = [&](std::int64_t run) -> const auto& {
      if (!known.contains(run)) {
        const Lineage lineage = lineage_here(ancestry, run, absorbed);
        known.try_emplace(run, lineage, read_renamed(database, lineage));
      }
      return known.at(run);
    };
    for (const Move& move : absorbed.moves)
      move_baseline(database, move, line_of(move.run).first, line_of(move.run).second);
    std::set<std::int64_t> changed(absorbed.accepted_runs.begin(), absorbed.accepted_runs.end());
    for (const std::int64_t run : absorbed.runs) {
      mark_uncompared(database, line_of(run).first, line_of(run).second, absorbed);
      changed.insert(run);
    }
    judge_imports(database, changed);
    renew_findings(database, [&](const RunHeading& run) {
      return run.command == "run" && std::ranges::count(absorbed.runs, run.id) > 0;
    });
  });
}

}  // namespace opbench::results
