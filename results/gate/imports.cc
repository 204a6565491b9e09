#include "results/gate/imports.h"

#include <ranges>

#include "results/gate/findings.h"
#include "results/judge/coverage.h"
#include "results/judge/open_findings.h"
#include "results/judge/timeline.h"
#include "results/store/ancestry.h"
#include "results/store/entries.h"
#include "results/store/imports.h"
#include "results/store/reader.h"
#include "results/store/schema.h"
#include "results/store/timelines.h"
#include "results/store/waivers.h"

namespace opbench::results {
namespace {

RecentSlowdowns shifts_before(Database& database, const Timeline& timeline) {
  RecentSlowdowns recent;
  for (std::size_t i = timeline.runs.size() - 1; i-- > 0 && recent.size() < kStandingRuns;) {
    const std::optional<Shift> shift = read_shift(database, timeline.runs[i].id);
    if (!shift || shift->ratio < 1) break;
    recent.push_back({timeline.runs[i].run, *shift});
  }
  return recent;
}

std::map<std::string, Precedent> precedents_of(Database& database, const Timeline& timeline,
                                               const Lineage& lineage) {
  std::map<std::string, Precedent> precedents;
  std::map<std::int64_t, std::int64_t> earlier;  // It maps ids to numbers.
  for (std::size_t i = 0; i + 1 < timeline.runs.size(); ++i) {
    earlier[timeline.runs[i].id] = timeline.runs[i].run;
    for (const std::string& name : read_accepted(database, timeline.runs[i].run))
      precedents[name].accepted = i;
  }
  for (const KnownCase& known : cases_with_findings(database)) {
    if (known.library != timeline.library) continue;
    const History history =
        read_history(database, known.id, lineage, "import", timeline.runs.back().id);
    RecentSlowdowns& recent = precedents[known.name].recent;
    for (std::size_t i = 1; const Entry* entry = history.at(i); ++i) {
      if (entry->started < timeline.runs.front().started) break;
      if (earlier.contains(entry->run) && !extend(recent, earlier[entry->run], entry->result))
        break;
    }
  }
  return precedents;
}

void judge_times(Database& database, const Lineage& lineage, const Timeline& timeline) {
  const std::int64_t run = lineage.head().id;
  const TimelineJudge judge(timeline, shifts_before(database, timeline));
  std::map<std::string, Precedent> precedents = precedents_of(database, timeline, lineage);
  std::optional<Shift> greatest;
  for (const Track& track : timeline.tracks) {
    if (track.times.back() == 0) continue;
    const Precedent& precedent = precedents[track.name];
    store_verdict(database, run, find_case(database, timeline.library, track.name),
                  judge.judge(track, precedent));
    const std::optional<Shift> shift = judge.shift_of(track, precedent);
    if (shift && (!greatest || shift->ratio > greatest->ratio)) greatest = shift;
  }
  store_shift(database, run, greatest);
}

// Returns what the test that holds a case came to, if that test stopped early.
std::optional<CaseResult> within_test(const std::map<std::string, CaseResult>& tests,
                                      const std::string& name) {
  for (std::size_t end = name.find('/'); end != std::string::npos; end = name.find('/', end + 1)) {
    const auto test = tests.find(name.substr(0, end));
    if (test == tests.end()) continue;
    return CaseResult{.name = name,
                      .verdict = test->second.verdict,
                      .note = test->second.note,
                      .route = kWithinTest};
  }
  return std::nullopt;
}

void add_missing(Database& database, std::int64_t run, const Timeline& timeline) {
  std::set<std::string> earlier_tests;
  const auto earlier = [&](std::size_t i) {
    const Moment& then = timeline.runs[timeline.runs.size() - 2 - i];
    Values accepted = read_accepted(database, then.run);
    std::ranges::sort(accepted);
    std::vector<CaseResult> cases = read_stored_run(database, then.id).cases;
    for (CaseResult& c : cases) {
      c.waiver = when(std::ranges::binary_search(accepted, c.name), Waiver{});
      if (c.route == kWholeTest) earlier_tests.insert(c.name);
    }
    return cases;
  };
  const std::vector<CaseResult> tonight = read_stored_run(database, run).cases;
  std::map<std::string, CaseResult> tests;
  for (const CaseResult& c : tonight) {
    if (c.route == kWholeTest) tests[c.name] = c;
  }
  for (const std::string& name : vanished_cases(tonight, timeline.runs.size() - 1, earlier)) {
    CaseResult result = missing_case({name}, "", "the file no longer has it");
    // A test has no row once it passes. This one closes its failure.
    if (earlier_tests.contains(name))
      result = {.name = name,
                .verdict = Verdict::kSkipped,
                .note = "this test no longer fails, and has no time of its own",
                .route = kWithinTest};
    store_result(database, run, timeline.library, within_test(tests, name).value_or(result));
  }
}

}  // namespace

// A run is judged by the kJudgedRuns before it on its machine. Once that many have come out as they
// were, so will the rest.
void judge_imports(Database& database, const std::set<std::int64_t>& runs) {
  database.transaction([&] {
    const auto ancestry = read_ancestry(database);
    std::map<std::string, std::map<std::string, std::size_t>> unchanged;  // By program and machine.
    for (const RunHeading& run : ancestry->runs() | std::views::reverse) {
      if (run.command != "import") continue;
      if (runs.contains(run.id)) unchanged[run.library].clear();
      if (!unchanged.contains(run.library) || unchanged[run.library][run.machine]++ > kJudgedRuns)
        continue;
      const std::string before = read_judgement(database, run.id);
      forget_verdicts(database, run.id);
      const Lineage lineage(ancestry, run);
      const Timeline timeline =
          read_timeline_to(database, read_run_info(database, run.id), lineage, kJudgedRuns);
      judge_times(database, lineage, timeline);
      add_missing(database, run.id, timeline);
      record_findings(database, lineage);
      if (read_judgement(database, run.id) != before) unchanged[run.library].clear();
    }
  });
}

constexpr std::int64_t kFirstWithImportedVerdicts = 4;
constexpr std::int64_t kFirstWithFindings = 8;

Database open_database(const std::filesystem::path& file, Database::Access access) {
  return open_migrated(file, access, migrations(), [](Database& database, std::int64_t version) {
    if (version < kFirstWithFindings)
      renew_findings(database, [](const RunHeading& /*run*/) { return true; });
    if (version >= kFirstWithImportedVerdicts) return;
    std::set<std::int64_t> runs;
    for (const RunHeading& run : read_headings(database)) runs.insert(run.id);
    judge_imports(database, runs);
  });
}

}  // namespace opbench::results
