#include "results/gate/findings.h"

#include <ranges>

#include "results/judge/open_findings.h"
#include "results/judge/waivers.h"
#include "results/store/ancestry.h"
#include "results/store/entries.h"

namespace opbench::results {

void record_findings(Database& database, const Lineage& lineage,
                     std::optional<std::int64_t> case_id) {
  const RunHeading& run = lineage.head();
  if (run.command != "run" && run.command != "import") return;
  for (const std::int64_t id : cases_to_follow(database, run.id, case_id)) {
    std::vector<FindingState> states;
    bool is_lost = false;
    {
      History history = read_history(database, id, lineage, run.command, run.id);
      std::erase_if(history.findings, [&](const FindingState& one) { return one.run == run.id; });
      // An import is judged again whenever the acceptances before it change.
      if (run.command == "run") forget_later_acceptances(history, run.id);
      is_lost = history.at(0)->result.verdict == Verdict::kSkipped && is_expected(history);
      states = advance_findings(history);
    }
    if (is_lost) store_gap(database, run.id, id, Gap::kSkip);
    store_findings(database, run.id, id, states);
  }
}

void renew_findings(Database& database, const std::function<bool(const RunHeading&)>& is_meant) {
  database.transaction([&] {
    const auto ancestry = read_ancestry(database);
    for (const RunHeading& run : ancestry->runs() | std::views::reverse) {
      if (!is_meant(run)) continue;
      forget_findings(database, run.id);
      record_findings(database, {ancestry, run});
    }
  });
}

}  // namespace opbench::results
