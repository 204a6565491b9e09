#include "harness/plan/baselines.h"

#include <set>

#include <fmt/format.h>

#include "harness/plan/archive.h"
#include "harness/plan/lost.h"
#include "harness/plan/versions.h"
#include "results/judge/baselines.h"
#include "results/judge/coverage.h"
#include "results/judge/open_findings.h"
#include "results/judge/waivers.h"
#include "results/secrets.h"
#include "results/store/baselines.h"
#include "results/store/builds.h"
#include "results/store/entries.h"
#include "results/store/inputs.h"
#include "results/store/reader.h"
#include "results/store/shards.h"
#include "results/store/waivers.h"

namespace opbench::harness {
namespace {

using Baselines = std::map<std::string, results::Baseline>;

// Returns what a case without a baseline is paired with. It is `new`, unless baselines were lost.
Pairing first_pairing(Database& database, const RunRequest& request, const RunInfo& run,
                      const Baselines& baselines, const std::vector<Group>& groups) {
  if (!baselines.empty()) return {};
  std::string cause = find_baselines_elsewhere(request, run);
  if (cause.empty()) cause = find_lost_baselines(database, run, groups);
  if (cause.empty()) return {};
  if (request.strictness) throw std::runtime_error(cause);
  return {.blind_spot = {cause, Gap::kHistory}};
}

void pair_with_baselines(
    Database& database, const RunRequest& request, Subject& subject, const Baselines& baselines,
    const std::vector<Group>& groups,
    const std::function<std::optional<double>(const std::string&)>& threshold_of, Plan& plan) {
  const Pairing first = first_pairing(database, request, plan.info, baselines, groups);
  archive_build(database, subject.artifact, request.say);
  plan.info.build = subject.artifact.build;
  const results::Conditions conditions{store_machine(database, plan.info.machine), plan.info.isa,
                                       plan.info.openmp_settings};
  // Many cases share a build, so each is looked up once.
  std::map<std::string, Pairing> by_build;
  StoredVersions versions(database, subject, request.trust_archive);
  const auto pair_with = [&](const Case& c, const results::Baseline& baseline) {
    const auto [known, is_new] = by_build.try_emplace(baseline.build.hash);
    Pairing& plain = known->second;
    if (is_new) plain = find_archived(database, baseline.build.hash, request.trust_archive);
    if (is_new && plain.file) {
      complete_build(*plain.file, versions.dependencies_of(baseline.move.run),
                     subject.artifact.file.libraries);
      plain = pair_builds({baseline.build, *plain.file}, subject.artifact);
    }
    Pairing pairing = plain;
    pairing.apart = pairing.apart || subject.artifact.runs_apart;
    const results::History history = read_history(database, baseline.move.case_id, "run");
    pairing.past = past_of(history, baseline.move, conditions, plan.info.number);
    if (!pairing.file) return pairing;
    const StoredVersions::Source own{baseline.move.run, baseline.move.inputs};
    const auto latest = pairing.past.empty()
                            ? own
                            : StoredVersions::Source{pairing.past[0].run, pairing.past[0].inputs};
    pairing.blind_spot = versions.add(c, *pairing.file, own, latest);
    pairing.is_in_doubt = open_result(history) != nullptr || open_decision(history) != nullptr ||
                          (!subject.artifact.runs_apart && !versions.is_plain(latest.list));
    return pairing;
  };
  database.snapshot([&] {
    plan.groups = pair_cases(groups, [&](const Case& c) {
      const auto found = baselines.find(c.name);
      Pairing pairing = found == baselines.end() ? first : pair_with(c, found->second);
      pairing.threshold = threshold_of(c.name);
      return pairing;
    });
  });
  plan.inputs = {.baseline = versions.versions(),
                 .outputs = read_outputs(database, plan.info.build.library)};
}

// Returns the cases with a baseline that the target asks for and the subject no longer has.
std::vector<CaseResult> find_missing(Database& database, const Baselines& baselines,
                                     const Target& target, const Subject& subject,
                                     const Workload& workload) {
  std::set<std::string> present;
  for (const Case& c : cases_of(workload.whole)) present.insert(c.name);
  std::vector<CaseResult> missing;
  for (const auto& [name, baseline] : baselines) {
    if (!present.contains(name) && subject.selects(target, {name, baseline.params}) &&
        !is_retired(read_history(database, baseline.move.case_id, "run")))
      missing.push_back(
          results::missing_case({name, baseline.params}, baseline.build.hash,
                                subject.artifact.build.library + " no longer has it"));
  }
  return missing;
}

std::vector<Group> by_urgency(Database& database, const std::string& library,
                              const std::vector<Group>& groups) {
  const results::Mutes mutes = read_mutes(database, library);
  std::multimap<results::Urgency, Group> ranked;
  for (const Group& group : groups) {
    std::vector<results::Urgency> ranks;
    for (const Case& c : group) {
      ranks.push_back(
          urgency_of(read_history(database, find_case(database, library, c.name), "run"),
                     holds(results::mute_of(c.name, mutes))));
    }
    ranked.emplace(std::ranges::min(ranks), group);
  }
  std::vector<Group> ordered;
  for (auto& entry : ranked) ordered.push_back(std::move(entry.second));
  return ordered;
}

}  // namespace

Plan plan_run(Database& database, const RunRequest& request, Subject& subject,
              const Workload& workload, RunInfo info) {
  const Target& target = request.target;
  const std::string library = subject.artifact.build.library;
  if (target.split.shard.count > 0 && is_label_taken(database, library, request.label)) {
    throw InputError(fmt::format(
        "--label: \"{}\" is that of a night which is merged already; each needs its own",
        request.label));
  }
  check_thresholds(request, workload.whole);
  Plan plan{std::move(info)};
  plan.info.plan = plan_of(workload.whole, target.split);
  plan.info.shard = target.split.shard;
  const Baselines baselines = read_baselines(database, library, plan.info.machine);
  if (target.split.shard.number <= 1)
    plan.settled = find_missing(database, baselines, target, subject, workload);
  const bool has_budget = !std::isinf(request.schedule.budget_seconds);
  pair_with_baselines(
      database, request, subject, baselines,
      has_budget ? by_urgency(database, library, workload.groups) : workload.groups,
      [&](const std::string& name) { return target.suite.threshold_for(name); }, plan);
  return plan;
}

Plan plan_rest(Database& database, const RunRequest& request, Subject& subject,
               const RunInfo& run) {
  std::vector<Case> cases;
  std::map<std::string, std::optional<double>> thresholds;
  for (const auto& [id, threshold] : read_agenda(database, run.number))
    thresholds[cases.emplace_back(id).name] = threshold;
  request.say(fmt::format("resuming run {}, with {} of its {} cases to go", run.number,
                          cases.size(), run.planned_cases));
  Plan plan{run, true};
  plan.info.subject.arguments = subject.stated_options.arguments;
  pair_with_baselines(
      database, request, subject, read_baselines(database, run.build.library, run.machine),
      groups_of(cases), [&](const std::string& name) { return thresholds[name]; }, plan);
  return plan;
}

bool has_baselines(Database& database, const RunInfo& run, const std::vector<Group>& groups,
                   const std::string& baseline) {
  const Baselines known = read_baselines(database, run.build.library, run.machine);
  const Values hashes = builds_named(database, baseline);
  return std::ranges::all_of(cases_of(groups), [&](const Case& c) {
    const auto is_it = [&](const results::Move& move) {
      return contains(hashes, hash_of_build(database, move.build_id));
    };
    return known.contains(c.name) &&
           std::ranges::any_of(read_moves(database, known.at(c.name).move.case_id), is_it);
  });
}

std::string obstacle_to_resuming(const RunInfo& run, const RunRequest& request,
                                 const Subject& subject, bool has_cases) {
  const Target& target = request.target;
  if (run.plan.empty()) return "has no list of its cases";
  if (has_cases && run.plan != plan_of(subject.list(target, nullptr), target.split))
    return "has other cases";
  if (target.split.shard.count > 0 && run.shard != target.split.shard) return "is another shard";
  const std::string change =
      find_changes(run.dependencies, run.number, subject.artifact.dependencies).cause;
  if (!change.empty()) return "measured other code: " + change;
  if (run.build.hash != subject.artifact.build.hash)
    return fmt::format("measured another build, {:.8}", run.build.hash);
  if (!results::are_alike(run.subject.arguments, target.options.arguments) ||
      run.subject.omp_audit != target.options.omp_audit)
    return "began with other arguments for its program, or another choice of --omp-audit";
  RunInfo here = describe_run(request, subject, subject.artifact.file.path, {});
  here.machine.gpu = run.machine.gpu;
  if (here.machine.kind() != run.machine.kind()) return "began on another kind of machine";
  if (here.isa != run.isa || here.openmp_settings != run.openmp_settings)
    return fmt::format("began with other settings, {} and {}", run.isa, run.openmp_settings);
  return "";
}

}  // namespace opbench::harness
