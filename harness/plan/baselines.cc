#include "harness/plan/baselines.h"

#include <set>

#include <fmt/format.h>

#include "harness/plan/archive.h"
#include "harness/plan/lineage.h"
#include "harness/plan/lost.h"
#include "harness/plan/versions.h"
#include "results/gate/baselines.h"
#include "results/judge/baselines.h"
#include "results/judge/compilers.h"
#include "results/judge/coverage.h"
#include "results/judge/open_findings.h"
#include "results/judge/waivers.h"
#include "results/report/units.h"
#include "results/secrets.h"
#include "results/store/ancestry.h"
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
  if (has_any_baseline(database, run.build.library)) {
    const std::string family = results::compiler_family(run.build.compiler);
    return {.blind_spot = {fmt::format("no {} has a baseline{}",
                                       run.git_branch ? "ancestor of this commit" : "earlier run",
                                       family.empty() ? "" : " that " + family + " built")}};
  }
  std::string cause = find_baselines_elsewhere(request, run);
  if (cause.empty()) cause = find_lost_baselines(database, run, groups);
  if (cause.empty()) return {};
  if (request.strictness) throw std::runtime_error(cause);
  return {.blind_spot = {cause, Gap::kHistory}};
}

void pair_with_baselines(
    Database& database, const RunRequest& request, Subject& subject, const Lineage& lineage,
    const Baselines& baselines, const std::vector<Group>& groups,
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
    if (baseline.id.name != c.name) pairing.follow(baseline.id);

    const results::History history = read_history(database, baseline.move.case_id, lineage, "run");
    pairing.past = past_of(history, baseline.move, conditions, plan.info.id);
    for (const auto& wrong : open_findings(history, results::FindingState::Kind::kWrong))
      pairing.wrong_before = wrong.entry.decision;
    if (!pairing.file) return pairing;
    const StoredVersions::Source own{baseline.move.run, baseline.move.inputs};
    const auto latest = pairing.past.empty()
                            ? own
                            : StoredVersions::Source{pairing.past[0].run, pairing.past[0].inputs};
    pairing.blind_spot = versions.add(baseline.id, *pairing.file, own, latest);
    pairing.is_in_doubt = pairing.is_in_doubt || !open_results(history).empty() ||
                          pairing.wrong_before ||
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

// Returns the benchmarks that have a baseline, are not present under any of their names, and have
// not been let go. Each has the latest name that the lineage knows.
std::vector<Case> find_absent(Database& database, const Lineage& lineage,
                              const Baselines& baselines,
                              const std::function<bool(const Case&)>& is_present) {
  const results::Renamed renamed = read_renamed(database, lineage);
  const std::map<std::int64_t, Case> cases = read_cases(database, lineage.head().library);
  std::vector<Case> absent;
  for (const auto& [id, c] : cases) {
    if (!baselines.contains(c.name) || is_present(c)) continue;
    const auto names = results::names_of_case(renamed, id);
    const auto has_entries = [&](std::int64_t other) {
      return read_history(database, other, lineage, "run").at(0) != nullptr;
    };
    const auto latest = std::find_if(names.rbegin(), names.rend(), has_entries);
    if (latest != names.rend() && *latest == id &&
        std::ranges::none_of(names,
                             [&](std::int64_t other) { return is_present(cases.at(other)); }) &&
        !is_retired(read_history(database, id, lineage, "run"), lineage.ancestry()))
      absent.push_back(c);
  }
  return absent;
}

// Gives the cases that were clearly renamed the baselines of their former names.
std::vector<results::Rename> follow_renames(Database& database, const Lineage& lineage,
                                            const Subject& subject, std::vector<Case> cases,
                                            Baselines& baselines) {
  std::erase_if(cases, [&](const Case& c) { return baselines.contains(c.name); });
  if (cases.empty() || baselines.empty()) return {};
  std::vector<results::Rename> renames = find_renames(
      find_absent(database, lineage, baselines, [&](const Case& c) { return subject.has(c); }),
      cases);
  std::erase_if(renames, [&](const results::Rename& one) { return !can_follow(one, subject); });
  for (const results::Rename& one : renames) baselines[one.to.name] = baselines.at(one.from.name);
  return renames;
}

// Returns the cases with a baseline that the target asks for and the subject no longer has.
std::vector<CaseResult> find_missing(Database& database, const Lineage& lineage,
                                     const Baselines& baselines, const Target& target,
                                     const Subject& subject, const Workload& workload,
                                     const std::vector<results::Rename>& renames) {
  std::set<std::string> present;
  for (const Case& c : cases_of(workload.whole)) present.insert(c.name);
  for (const results::Rename& rename : renames) present.insert(rename.from.name);
  const auto is_present = [&](const Case& c) {
    return present.contains(c.name) || (!subject.selects(target, c) && subject.has(c));
  };
  std::vector<CaseResult> missing;
  for (const Case& c : find_absent(database, lineage, baselines, is_present)) {
    if (subject.selects(target, c))
      missing.push_back(missing_case(c, baselines.at(c.name).build.hash,
                                     subject.artifact.build.library + " no longer has it"));
  }
  return missing;
}

std::vector<Group> by_urgency(Database& database, const Lineage& lineage,
                              const std::vector<Group>& groups) {
  const std::string& library = lineage.head().library;
  const results::Mutes mutes = read_mutes(database, library);
  std::multimap<results::Urgency, Group> ranked;
  for (const Group& group : groups) {
    std::vector<results::Urgency> ranks;
    for (const Case& c : group) {
      ranks.push_back(
          urgency_of(read_history(database, find_case(database, library, c.name), lineage, "run"),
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
              const Workload& workload, RunInfo info, const results::GitHistory& git) {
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
  plan.trailers = git.trailers;
  const Lineage lineage = place_run(database, plan.info, git);
  warn_of_presumption(lineage, git, request.say);
  Baselines baselines = read_baselines(database, lineage, plan.info.machine);
  plan.renames = follow_renames(database, lineage, subject, cases_of(workload.whole), baselines);
  if (target.split.shard.number <= 1)
    plan.settled =
        find_missing(database, lineage, baselines, target, subject, workload, plan.renames);
  const bool has_budget = !std::isinf(request.schedule.budget_seconds);
  pair_with_baselines(
      database, request, subject, lineage, baselines,
      has_budget ? by_urgency(database, lineage, workload.groups) : workload.groups,
      [&](const std::string& name) { return target.suite.threshold_for(name); }, plan);
  return plan;
}

Plan plan_rest(Database& database, const RunRequest& request, Subject& subject,
               const RunInfo& run) {
  std::vector<Case> cases;
  std::map<std::string, std::optional<double>> thresholds;
  for (const auto& [id, threshold, baseline] : read_pending(database, run.id))
    thresholds[cases.emplace_back(id).name] = threshold;
  request.say(fmt::format("resuming run {}, with {} of its {} cases to go", run.number,
                          cases.size(), run.planned_cases));
  Plan plan{run};
  const Lineage lineage = read_lineage(database, run.id);
  plan.info.subject.arguments = subject.stated_options.arguments;
  Baselines baselines = read_baselines(database, lineage, run.machine);
  plan.renames = follow_renames(database, lineage, subject, cases, baselines);
  pair_with_baselines(
      database, request, subject, lineage, baselines, groups_of(cases),
      [&](const std::string& name) { return thresholds[name]; }, plan);
  return plan;
}

std::vector<Plan> plan_dropped(Database& database, const std::vector<const Plan*>& plans,
                               const results::GitHistory& git) {
  Values present;
  for (const Plan* plan : plans) present.push_back(plan->info.build.library);
  std::set<std::string> ancestors;
  for (const results::Commit& commit : git.commits) ancestors.insert(commit.id);
  // One database may serve several projects. Ours has shared a run or a commit with a subject.
  std::set<std::int64_t> our_runs;
  const std::vector<results::RunHeading> runs = read_project_headings(database);
  for (const results::RunHeading& run : runs) {
    if (contains(present, run.library) || ancestors.contains(run.commit))
      our_runs.insert(run.number);
  }
  std::vector<Plan> dropped;
  for (const results::RunHeading& run : runs) {
    if (!our_runs.contains(run.number) || contains(present, run.library)) continue;
    present.push_back(run.library);
    Plan plan{describe_absent(plans[0]->info, run.library)};
    plan.trailers = git.trailers;
    const Lineage lineage = place_run(database, plan.info, git);
    const Baselines baselines = read_baselines(database, lineage, plan.info.machine);
    for (const Case& c :
         find_absent(database, lineage, baselines, [](const Case& /*c*/) { return false; }))
      plan.settled.push_back(
          missing_case(c, baselines.at(c.name).build.hash, describe_absence(run.library)));
    if (!plan.settled.empty()) dropped.push_back(std::move(plan));
  }
  return dropped;
}

bool has_baselines(Database& database, const RunInfo& run, const Lineage& lineage,
                   const std::vector<Group>& groups, const std::string& baseline, const Say& say) {
  const Baselines known = read_baselines(database, lineage, run.machine);
  const Values hashes = builds_named(database, baseline);
  const auto is_it = [&](const results::Move& move) {
    return lineage.contains(move.run) && contains(hashes, hash_of_build(database, move.build_id));
  };
  std::int64_t moved_on = 0;
  for (const Case& c : cases_of(groups)) {
    if (!known.contains(c.name)) return false;
    const auto& current = known.at(c.name);
    if (std::ranges::none_of(read_moves(database, current.move.case_id), is_it)) return false;
    moved_on += contains(hashes, current.build.hash) ? 0 : 1;
  }
  if (moved_on > 0) {
    say(
        fmt::format("warning: a later baseline has replaced {} in {}, and is used instead; "
                    "`opbench compare` takes any two builds",
                    baseline, results::count_of(moved_on, "case")));
  }
  return true;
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
