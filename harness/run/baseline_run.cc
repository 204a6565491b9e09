#include "harness/run/baseline_run.h"

#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "harness/cases/membership.h"
#include "harness/cases/words.h"
#include "harness/run/shelf.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"
#include "results/store/agenda.h"
#include "results/store/builds.h"
#include "results/store/merge.h"
#include "results/store/open_findings.h"
#include "results/store/reader.h"
#include "results/store/schema.h"
#include "results/store/waivers.h"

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
    if (!pairing.file) return pairing;
    const BlindSpot& changes = changes_since(timings.empty() ? baseline.run : timings[0].run);
    pairing.blind_spot = changes.cause;
    pairing.gap = changes.gap;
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

  const BlindSpot& changes_since(std::int64_t run) {
    const auto [slot, is_new] = changes_.try_emplace(run);
    if (is_new)
      slot->second = find_changes(read_dependencies(database_, run), run, candidate_.dependencies);
    return slot->second;
  }

  results::Database& database_;
  Shelf& shelf_;
  const Contender& candidate_;
  const results::RunInfo& info_;
  std::map<std::string, Pairing> builds_;
  std::map<std::int64_t, BlindSpot> changes_;
};

// The cases with a baseline that the suite asks for and the library no longer has.
std::vector<results::CaseResult> find_missing(results::Database& database,
                                              const Baselines& baselines, const Target& target,
                                              const Workload& workload) {
  std::set<std::string> present;
  for (const Axes& axes : cases_of(workload.whole)) present.insert(case_name(axes));
  std::vector<results::CaseResult> missing;
  for (const auto& [name, baseline] : baselines) {
    if (present.contains(name) ||
        !would_select(target.suite, target.selectors, baseline.axes, workload.library) ||
        is_retired(database, baseline.case_id))
      continue;
    missing.push_back({.name = name,
                       .axes = baseline.axes,
                       .verdict = results::Verdict::kMissing,
                       .note = "the library no longer has it",
                       .baseline = baseline.build.hash,
                       .gap = results::Gap::kVanished});
  }
  return missing;
}

// What was red comes first, and what is muted last. Within each, what has waited longest leads.
std::vector<Group> by_urgency(results::Database& database, const std::string& library,
                              const std::vector<Group>& groups) {
  const results::Mutes mutes(database, library);
  using Rank = std::tuple<bool, bool, std::int64_t>;
  std::multimap<Rank, Group> ranked;
  for (const Group& group : groups) {
    std::vector<Rank> ranks;
    for (const std::string& mode : group.modes) {
      const std::string name = case_name(group.with_mode(mode));
      const results::LastLook look = last_look_at(database, library, name);
      const bool is_muted = holds(mutes.of(name));
      ranks.emplace_back(is_muted, is_muted || !look.was_red, look.run);
    }
    ranked.emplace(std::ranges::min(ranks), group);
  }
  std::vector<Group> ordered;
  for (auto& entry : ranked) ordered.push_back(std::move(entry.second));
  return ordered;
}

// What a case without a baseline is paired with. It is `new`, unless the database was lost.
Pairing first_pairing(results::Database& database, const RunRequest& request,
                      const Contender& candidate, const Baselines& baselines) {
  if (!baselines.empty() || !has_orphans(database, candidate.build.hash)) return {};
  const std::string cause =
      fmt::format("{0}.libraries holds builds that {0} does not know, so their baselines were lost",
                  database.file().filename().string());
  if (!request.strictness) return {.blind_spot = cause, .gap = results::Gap::kHistory};
  throw std::runtime_error(cause + "; restore the database, or `opbench prune` to start afresh");
}

results::Run measure(Ledger& ledger, const RunRequest& request, Contender candidate,
                     const Baselines& baselines, RunPlan plan) {
  const Pairing first = first_pairing(ledger.database(), request, candidate, baselines);
  Shelf shelf(ledger.database(), this_account(), request.trust_archive);
  shelf.keep(candidate);
  plan.info.build = candidate.build;
  plan.library = candidate.file;
  Pairings pairings(ledger.database(), shelf, candidate, plan.info);
  plan.pairing_of = [&](const Axes& axes) {
    const auto found = baselines.find(case_name(axes));
    return found == baselines.end() ? first : pairings.of(found->second);
  };
  return record_run(ledger, request, plan);
}

// The ledger is opened, if it is not yet, only when the input has proved good.
results::Run start(std::optional<Ledger>& ledger, const RunRequest& request) {
  const Target& target = request.target;
  const Workload workload = plan_workload(target, request.workers, available_memory_bytes());
  const Contender candidate = make_contender(target.library, workload.library);
  if (!ledger) ledger.emplace(request.database, request.say);
  return run_against_baselines(*ledger, request, candidate, workload,
                               describe_run(request, candidate, target.library, workload.groups));
}

// What keeps a run from going on with this build, here, or empty.
std::string obstacle(const results::RunInfo& run, const Contender& candidate,
                     const RunRequest& request, Stated stated) {
  const Target& target = request.target;
  if (run.plan.empty()) return "has no list of its cases";
  if (stated.cases &&
      run.plan !=
          plan_of(expand(target.suite, target.selectors, candidate.description), target.split))
    return "has other cases";
  if (target.split.shard.count > 0 && run.shard != target.split.shard) return "is another shard";
  if (run.build.hash != candidate.build.hash)
    return fmt::format("measured another build, {:.8}", run.build.hash);
  if (const BlindSpot changes = find_changes(run.dependencies, run.number, candidate.dependencies);
      changes.gap != results::Gap::kNone)
    return "measured other code: " + changes.cause;
  results::RunInfo here = describe_run(request, candidate, candidate.file.path, {});
  here.machine.gpu = run.machine.gpu;
  if (here.machine.kind() != run.machine.kind()) return "began on another kind of machine";
  if (here.isa != run.isa || here.openmp_settings != run.openmp_settings)
    return fmt::format("began with other settings, {} and {}", run.isa, run.openmp_settings);
  return "";
}

results::Run go_on(Ledger& ledger, const RunRequest& request, const Contender& candidate,
                   const results::RunInfo& run) {
  RunPlan plan{run, true};
  std::vector<Axes> cases;
  for (const auto& [axes, threshold] : read_agenda(ledger.database(), run.number)) {
    cases.push_back(axes);
    if (threshold) plan.thresholds[case_name(axes)] = *threshold;
  }
  plan.groups = groups_of(cases);
  request.say(fmt::format("resuming run {}, with {} of its {} cases to go", run.number,
                          cases.size(), run.planned_cases));
  return measure(ledger, request, candidate,
                 read_baselines(ledger.database(), run.build.library, run.machine), plan);
}

}  // namespace

results::Run run_against_baselines(Ledger& ledger, const RunRequest& request,
                                   const Contender& candidate, const Workload& workload,
                                   const results::RunInfo& info) {
  const Target& target = request.target;
  const std::string& library = candidate.build.library;
  results::Database& database = ledger.database();
  if (target.split.shard.count > 0 && is_label_taken(database, library, request.label)) {
    throw InputError(fmt::format(
        "--label: \"{}\" is that of a night which is merged already; each needs its own",
        request.label));
  }

  RunPlan plan{info};
  plan.info.plan = plan_of(workload.whole, target.split);
  plan.info.shard = target.split.shard;
  plan.groups = std::isinf(request.budget_seconds) ? workload.groups
                                                   : by_urgency(database, library, workload.groups);
  plan.thresholds = thresholds_of(request, workload.whole);
  const Baselines baselines = read_baselines(database, library, plan.info.machine);
  if (target.split.shard.number <= 1)
    plan.unmeasured = find_missing(database, baselines, target, workload);
  return measure(ledger, request, candidate, baselines, plan);
}

results::Run run_against_baselines(const RunRequest& request) {
  results::check_database(request.database);
  std::optional<Ledger> ledger;
  return start(ledger, request);
}

results::Run resume_run(const RunRequest& request, Stated stated) {
  results::check_database(request.database);
  std::optional<Contender> candidate;
  if (stated.cases || stated.library)
    candidate = load_contender(request.target.library, request.workers);
  std::optional<Ledger> ledger;
  if (exists(request.database)) ledger.emplace(request.database, request.say);
  const auto number =
      ledger ? find_run_to_resume(ledger->database(), candidate ? candidate->build.library : "",
                                  request.label, request.target.split.shard)
             : std::nullopt;
  if (number) {
    const results::RunInfo run = read_run_info(ledger->database(), number);
    if (!candidate)
      candidate =
          load_contender(run.library_path.empty() ? builtin_library().string() : run.library_path,
                         request.workers);
    const std::string why_not = obstacle(run, *candidate, request, stated);
    if (run.finished.empty()) {
      if (why_not.empty()) return go_on(*ledger, request, *candidate, run);
      throw InputError(
          fmt::format("--resume: run {} is unfinished, but {}; without --resume a new run starts",
                      run.number, why_not));
    }
    if (why_not.empty()) {
      request.say(fmt::format("run {} is finished already", run.number));
      return read_back(*ledger, request, *number);
    }
  }
  request.say("there is no run to resume, so a new one starts");
  return start(ledger, request);
}

}  // namespace opbench::harness
