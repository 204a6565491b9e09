#include "results/gate/writer.h"

#include "results/gate/findings.h"
#include "results/judge/advice.h"
#include "results/judge/baselines.h"
#include "results/judge/compilers.h"
#include "results/store/ancestry.h"
#include "results/store/builds.h"
#include "results/store/cases.h"
#include "results/store/reader.h"
#include "results/store/regions.h"

namespace opbench::results {

RunInfo begin_run(Database& database, RunInfo info, std::int64_t sibling) {
  RunInfo hidden = info;
  const Secrets secrets(info.subject.arguments);
  hidden.subject.arguments = secrets.hide(info.subject.arguments);
  for (std::string* command : {&hidden.subject.build, &hidden.subject.prepare})
    *command = Secrets(split(*command, " ")).hide(*command);
  database.transaction([&] { info.id = store_run(database, hidden, sibling); });
  info.number = number_of(database, info.id);
  return info;
}

RunWriter::RunWriter(Database& database, const RunInfo& info)
    : database_(database),
      secrets_(info.subject.arguments),
      lineage_(read_lineage(database, info.id != 0 ? info.id : begin_run(database, info).id)),
      renamed_(read_renamed(database, lineage_)),
      machine_id_(find_machine(database, info.machine)),
      build_id_(find_build(database, info.build.hash)) {}

void RunWriter::plan(std::span<const Planned> cases) {
  database_.transaction([&] { store_pending(database_, id(), lineage_.head().library, cases); });
}

bool RunWriter::has_new_compiler(const std::string& baseline) {
  const auto [known, is_new] = new_compilers_.try_emplace(baseline);
  if (is_new)
    known->second =
        are_other_compilers(lineage_.head().compiler, read_build(database_, baseline).compiler);
  return known->second;
}

void RunWriter::follow_baseline(std::int64_t case_id, const CaseResult& result) {
  const std::int64_t baseline_id = find_build(database_, result.baseline);
  const std::vector<Move> moves = read_moves(database_, lineage_, case_id, renamed_);
  if (const Move* move = move_in_force(moves, lineage_, machine_id_);
      move != nullptr && move->build_id == baseline_id)
    store_baseline_run(database_, id(), case_id, move->run);
  if (result.is_provisional) return;
  const Move how =
      move_when_measured(result, is_dirty(lineage_.head()), has_new_compiler(result.baseline));
  move_baseline(database_,
                {case_id, machine_id_, build_id_, id(), how.cause, how.reach, baseline_id},
                lineage_, renamed_);
}

void RunWriter::write(std::span<const CaseResult> cases, std::span<const Decision> decisions) {
  const RunHeading& run = lineage_.head();
  database_.transaction([&] {
    std::vector<std::int64_t> case_ids;
    for (CaseResult result : cases) {
      result.note = secrets_.hide(result.note);
      case_ids.push_back(store_result(database_, run.id, run.library, result));
      if (!result.is_provisional) clear_pending(database_, run.id, case_ids.back());
      if (run.command == "run") follow_baseline(case_ids.back(), result);
    }
    for (Decision d : decisions) {
      d.note = secrets_.hide(d.note);
      for (Region& region : d.regions) region.note = secrets_.hide(region.note);
      store_decision(database_, run.id, find_case(database_, run.library, d.name), d);
    }
    for (const std::int64_t case_id : case_ids) record_findings(database_, lineage_, case_id);
  });
}

void RunWriter::finish(double seconds) {
  database_.transaction([&] {
    std::vector<Decision> audited = read_audited_decisions(database_, id());
    advise_by_size(audited);
    for (const Decision& d : audited)
      store_regions(database_, id(), find_case(database_, lineage_.head().library, d.name),
                    d.regions);
    store_noise_sample(database_, id());
    store_seconds(database_, id(), seconds);
    store_finish(database_, id());
    record_findings(database_, lineage_);
  });
}

}  // namespace opbench::results
