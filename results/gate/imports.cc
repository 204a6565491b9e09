#include "results/gate/imports.h"

#include "results/gate/writer.h"
#include "results/judge/coverage.h"
#include "results/judge/open_findings.h"
#include "results/judge/timeline.h"
#include "results/store/entries.h"
#include "results/store/imports.h"
#include "results/store/reader.h"
#include "results/store/schema.h"
#include "results/store/timelines.h"
#include "results/store/waivers.h"

namespace opbench::results {
namespace {

void judge_times(Database& database, std::int64_t run, const Timeline& timeline) {
  const TimelineJudge judge(timeline);
  store_shift(database, run, judge.shift());
  std::map<std::string, std::optional<std::size_t>> accepted;
  for (std::size_t i = 0; i + 1 < timeline.runs.size(); ++i) {
    for (const std::string& name : read_accepted(database, timeline.runs[i].run))
      accepted[name] = i;
  }
  for (const Track& track : timeline.tracks) {
    if (track.times.back() == 0) continue;
    const auto [verdict, ratio, note, pending] = judge.judge(track, accepted[track.name]);
    Entry entry{find_case(database, timeline.library, track.name), run};
    entry.result = {track.name, {}, verdict, ratio ? Evidence::kHistory : Evidence::kNone, note};
    entry.result.ratio = ratio;
    store_verdict(database, entry);
  }
}

void add_missing(Database& database, std::int64_t run, const Timeline& timeline) {
  const auto earlier = [&](std::size_t i) {
    const std::int64_t number = timeline.runs[timeline.runs.size() - 2 - i].run;
    Values accepted = read_accepted(database, number);
    std::ranges::sort(accepted);
    std::vector<CaseResult> cases = read_stored_run(database, number).cases;
    for (CaseResult& c : cases)
      c.waiver = when(std::ranges::binary_search(accepted, c.name), Waiver{});
    return cases;
  };
  for (const std::string& name :
       vanished_cases(read_stored_run(database, run).cases, timeline.runs.size() - 1, earlier)) {
    store_result(database, run, timeline.library,
                 missing_case({name}, "", "the file no longer has it"));
  }
}

}  // namespace

void judge_imports(Database& database, const std::set<std::int64_t>& runs) {
  database.transaction([&] {
    std::vector<RunHeading> headings = read_headings(database);
    std::ranges::reverse(headings);
    std::set<std::string> programs;
    for (const RunHeading& run : headings) {
      if (run.command == "import" && runs.contains(run.number)) programs.insert(run.library);
      if (run.command != "import" || !programs.contains(run.library)) continue;
      forget_verdicts(database, run.number);
      const Timeline timeline =
          read_timeline_to(database, read_run_info(database, run.number), kJudgedRuns);
      judge_times(database, run.number, timeline);
      add_missing(database, run.number, timeline);
      carry_findings(database, run.number, "import");
    }
  });
}

constexpr std::int64_t kFirstWithImportedVerdicts = 4;

Database open_database(const std::filesystem::path& file, Database::Access access) {
  return open_migrated(file, access, migrations(), [](Database& database, std::int64_t version) {
    if (version >= kFirstWithImportedVerdicts) return;
    std::set<std::int64_t> runs;
    for (const RunHeading& run : read_headings(database)) runs.insert(run.number);
    judge_imports(database, runs);
  });
}

}  // namespace opbench::results
