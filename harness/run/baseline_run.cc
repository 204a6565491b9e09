#include "harness/run/baseline_run.h"

#include <map>
#include <set>

#include "harness/cases/membership.h"
#include "harness/run/shelf.h"
#include "harness/system/machine.h"
#include "results/store/reader.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

using Baselines = std::map<std::string, results::Baseline>;

// Finds each case's baseline and past. Cases share both builds and runs, so those are looked up
// once.
class Pairings {
 public:
  Pairings(results::Database& database, Shelf& shelf, const Contender& candidate,
           const results::RunInfo& info)
      : database_(database), shelf_(shelf), candidate_(candidate), info_(info) {}

  Pairing of(const results::Baseline& baseline) {
    Pairing pairing = with_build(baseline.build);
    pairing.past = read_past(database_, baseline, info_);
    const auto& timings = pairing.past.timings;
    if (pairing.file)
      pairing.blind_spot = changes_since(timings.empty() ? baseline.run : timings[0].run);
    return pairing;
  }

 private:
  const Pairing& with_build(const results::Build& build) {
    const auto [slot, is_new] = builds_.try_emplace(build.hash);
    Pairing& pairing = slot->second;
    if (is_new) pairing = shelf_.fetch(build.hash);
    if (is_new && pairing.file) pairing = pair_builds({{}, build, *pairing.file, {}}, candidate_);
    return pairing;
  }

  const std::string& changes_since(std::int64_t run) {
    const auto [slot, is_new] = changes_.try_emplace(run);
    if (is_new)
      slot->second =
          describe_changes(read_dependencies(database_, run), run, candidate_.dependencies);
    return slot->second;
  }

  results::Database& database_;
  Shelf& shelf_;
  const Contender& candidate_;
  const results::RunInfo& info_;
  std::map<std::string, Pairing> builds_;
  std::map<std::int64_t, std::string> changes_;
};

// The cases with a baseline that the suite asks for and the library no longer has.
std::vector<results::CaseResult> find_missing(const Baselines& baselines, const Target& target,
                                              const Workload& workload) {
  std::set<std::string> present;
  for (const Axes& axes : cases_of(workload.groups)) present.insert(case_name(axes));
  std::vector<results::CaseResult> missing;
  for (const auto& [name, baseline] : baselines) {
    if (present.contains(name) || !would_select(target.suite, target.selectors, baseline.axes))
      continue;
    missing.push_back({.name = name,
                       .axes = baseline.axes,
                       .verdict = results::Verdict::kMissing,
                       .note = "the library no longer has it",
                       .baseline = baseline.build.hash});
  }
  return missing;
}

}  // namespace

results::Run run_against_baselines(const RunRequest& request) {
  const Target& target = request.target;
  results::check_database(request.database);
  const Workload workload = plan_workload(target, request.workers, available_memory_bytes());
  Contender candidate = make_contender(target.library, workload.library);

  results::Database database = open_database(request.database, results::Database::Access::kWrite);
  Shelf shelf(database, this_account(), request.trust_archive);
  shelf.keep(candidate);
  const results::RunInfo info = describe_run(request, candidate, target.library, workload.groups);
  const Baselines baselines = read_baselines(database, info.build.library, info.machine);
  Pairings pairings(database, shelf, candidate, info);
  const auto pairing_of = [&](const Axes& axes) {
    const auto found = baselines.find(case_name(axes));
    return found == baselines.end() ? Pairing{} : pairings.of(found->second);
  };
  return record_run(database, request,
                    {info, candidate.file, workload.groups, pairing_of,
                     find_missing(baselines, target, workload)});
}

}  // namespace opbench::harness
