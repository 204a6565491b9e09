#include "results/gate/writer.h"

#include "results/judge/baselines.h"
#include "results/judge/open_findings.h"
#include "results/store/baselines.h"
#include "results/store/builds.h"
#include "results/store/entries.h"

namespace opbench::results {

void move_baseline(Database& database, const Move& move) {
  if (move.reach != Reach::kNone && takes_effect(move, read_moves(database, move.case_id)))
    store_move(database, move);
}

void carry_findings(Database& database, std::int64_t run, std::string_view command) {
  for (const std::int64_t id : doubtful_cases(database, run)) {
    const std::optional<Entry> entry = carry_forward(read_history(database, id, command, run));
    if (entry) store_verdict(database, *entry);
  }
}

RunWriter::RunWriter(Database& database, RunInfo info, bool is_resumed)
    : database_(database),
      library_(info.build.library),
      is_gated_(info.command == "run"),
      secrets_(info.subject.arguments) {
  info.subject.arguments = secrets_.hide(info.subject.arguments);
  database.transaction([&] {
    claim_ = {0, store_machine(database, info.machine), store_build(database, info.build),
              is_resumed ? info.number : store_run(database, info)};
  });
}

void RunWriter::plan(std::span<const Planned> cases) {
  database_.transaction([&] { store_agenda(database_, number(), library_, cases); });
}

void RunWriter::write(std::span<const CaseResult> cases, std::span<const Decision> decisions) {
  database_.transaction([&] {
    for (CaseResult result : cases) {
      result.note = secrets_.hide(result.note);
      const std::int64_t id = store_result(database_, number(), library_, result);
      if (result.is_provisional) continue;
      take_off_agenda(database_, number(), id);
      move_baseline(database_, {id, claim_.machine_id, claim_.build_id, number(),
                                std::string(name_of(result.verdict)),
                                is_gated_ ? reach_when_measured(result) : Reach::kNone,
                                find_build(database_, result.baseline)});
    }
    for (const Decision& d : decisions)
      store_decision(database_, number(), find_case(database_, library_, d.name), d);
  });
}

void RunWriter::finish(double seconds) {
  database_.transaction([&] {
    if (is_gated_) carry_findings(database_, number(), "run");
    store_noise_sample(database_, number());
    store_seconds(database_, number(), seconds);
    store_finish(database_, number());
  });
}

}  // namespace opbench::results
