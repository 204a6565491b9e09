#include "harness/plan/comparison.h"

#include <fmt/format.h>

#include "harness/measure/counting.h"
#include "harness/plan/archive.h"
#include "harness/system/machine.h"
#include "results/judge/coverage.h"
#include "results/judge/unpaired.h"
#include "results/store/inputs.h"

namespace opbench::harness {
namespace {

// Returns the stored runs' cases. If one side is a file, it adds the cases that only the file has.
std::vector<Group> stored_cases(Target target, const Side& base, const Side& candidate,
                                bool has_suite) {
  std::vector<Case> cases;
  for (const auto& [side, other] : {std::pair(&candidate, &base), {&base, &candidate}}) {
    for (const auto& [name, result] : side->timed) cases.push_back({name, result.params});
    if (side->run || !other->subject) continue;
    try {
      for (const Case& c : cases_of(side->subject->list({"", target.suite}, nullptr))) {
        if (!other->has(c)) cases.push_back(c);
      }
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // The default suite, which nobody asked for, need not hold any of the file's cases.
    }
  }
  if (!has_suite) target.suite.blocks.clear();
  std::erase_if(cases, [&](const Case& c) {
    const bool base_knows = base.subject && (!candidate.subject || !candidate.has(c));
    const Subject* subject = base_knows ? base.subject.get() : candidate.subject.get();
    return !(subject != nullptr ? subject->selects(target, c) : selects_without_subject(target, c));
  });
  if (!cases.empty()) return groups_of(cases);
  throw InputError(
      "the selection matches none of the stored cases; `opbench check RUN --all` shows them");
}

RunInfo describe_comparison(const RunRequest& request, const Side& base, const Side& candidate,
                            const std::vector<Group>& groups) {
  RunInfo info = candidate.subject
                     ? describe_run(request, *candidate.subject, candidate.file, groups)
                     : *candidate.run;
  if (const auto& stored = candidate.run) {
    info.git_commit = stored->git_commit;
    info.git_dirty = stored->git_dirty;
    info.library_path = stored->library_path;
    info.subject.name = request.target.options.name;
    info.subject.with = request.target.options.with;
  }
  info.command = "compare";
  info.seconds = 0;
  info.plan.clear();
  info.shard = {};
  info.compared = results::Compared{base.name, candidate.name};
  info.label = request.label;
  info.limits = request.schedule.limits;
  info.planned_cases = std::ssize(cases_of(groups));
  return info;
}

Pairing pair_sides(const Side& base, const Side& candidate, const Case& c,
                   const results::BlindSpot& blind_spot, const results::Machine& machine) {
  if (!base.has(c)) return {.blind_spot = {"only the candidate has it"}};
  Pairing pairing = base.subject && candidate.subject
                        ? pair_builds(base.subject->artifact, candidate.subject->artifact)
                        : Pairing{base.build.hash};
  pairing.blind_spot = candidate.subject ? blind_spot : candidate.blind_spot;
  pairing.excuses_shared_decisions = true;
  if (base.wrong_decisions.contains(c.name))
    pairing.wrong_threads = base.wrong_decisions.at(c.name);
  const auto stored = base.timed.find(c.name);
  if (stored != base.timed.end() && base.run->machine.kind() == machine.kind())
    pairing.past = {{base.run->number, stored->second.value.value(), stored->second.threads_used,
                     results::kTiming, base.run->yardstick_ns}};
  return pairing;
}

// Two interpreters may well find the very same packages.
bool are_one_build(const results::Artifact& base, const results::Artifact& candidate) {
  return pair_builds(base, candidate).identical ||
         (base.build.hash == candidate.build.hash && base.dependencies == candidate.dependencies);
}

Plan plan_unpaired(const RunRequest& request, const Side& base, const Side& candidate,
                   bool has_suite) {
  if (!base.is_imported() || !candidate.is_imported()) {
    throw InputError(fmt::format(
        "{} holds imported results, so there is no build to time; compare it with other results",
        (base.is_imported() ? base : candidate).name));
  }
  Plan plan{describe_comparison(request, base, candidate, {})};
  const bool is_one_machine = base.run->machine.kind() == candidate.run->machine.kind();
  for (const Case& c : cases_of(stored_cases(request.target, base, candidate, has_suite))) {
    if (!candidate.has(c)) {
      plan.settled.push_back(missing_case(c, "", "only the base has it"));
      continue;
    }
    CaseResult result = candidate.timed.at(c.name);
    result.threshold = request.target.suite.threshold_for(c.name);
    plan.settled.push_back(judge_unpaired(base.has(c) ? &base.timed.at(c.name) : nullptr, result,
                                          plan.info.limits.threshold, is_one_machine));
  }
  plan.info.planned_cases = std::ssize(plan.settled);
  return plan;
}

}  // namespace

Plan plan_comparison(const RunRequest& request, Side& base, Side& candidate, bool has_suite,
                     const std::function<Database&()>& open) {
  const Target& target = request.target;
  if (base.is_imported() || candidate.is_imported())
    return plan_unpaired(request, base, candidate, has_suite);
  if (!candidate.subject && !base.run) {
    throw InputError(fmt::format("run {} cannot be timed against a file: {}", candidate.name,
                                 candidate.blind_spot.cause));
  }
  results::BlindSpot blind_spot = separate_dependencies(base, candidate, request);
  for (const Side* side : {&candidate, &base}) {
    if (side->blind_spot.gap != Gap::kNone) blind_spot = side->blind_spot;
  }
  const bool are_loaded = base.subject && candidate.subject;
  if (are_loaded && base.subject->artifact.kind != candidate.subject->artifact.kind) {
    throw InputError(fmt::format("one side is {} and the other {}; they share no case",
                                 base.subject->artifact.kind, candidate.subject->artifact.kind));
  }
  if (blind_spot.gap == Gap::kNone && are_loaded &&
      (!base.run || !candidate.run || base.name == candidate.name) &&
      are_one_build(base.subject->artifact, candidate.subject->artifact))
    request.say("warning: both sides are the same build, but for any files that their cases open");

  const bool from_suite = are_loaded && (has_suite || (!base.run && !candidate.run));
  const std::vector<Case> cases =
      cases_of(from_suite ? candidate.subject->list(target, base.subject.get())
                          : stored_cases(target, base, candidate, has_suite));
  std::vector<Case> measured = cases;
  std::erase_if(measured, [&](const Case& c) { return !candidate.subject || !candidate.has(c); });
  const std::vector<Group> groups = groups_of(measured);
  if (candidate.subject) candidate.subject->check(target, groups, available_memory_bytes());
  check_counting_tools(groups);

  Database& database = open();
  for (Side* side : {&base, &candidate}) {
    if (!side->run) archive_build(database, side->subject->artifact, request.say);
  }
  check_thresholds(request, groups);
  Plan plan{describe_comparison(request, base, candidate, groups)};
  if (has_suite) plan.info.suite = target.suite.name;
  if (!from_suite && !has_suite)
    plan.info.suite = (candidate.run ? candidate.run : base.run)->suite;
  const auto pairing_of = [&](const Case& c) {
    Pairing pairing = pair_sides(base, candidate, c, blind_spot, plan.info.machine);
    pairing.threshold = target.suite.threshold_for(c.name);
    return pairing;
  };
  plan.groups = pair_cases(groups, pairing_of);
  plan.inputs = {base.versions, candidate.versions,
                 read_outputs(database, plan.info.build.library)};
  if (!base.versions && !base.run && !candidate.run)
    plan.inputs.baseline = versions_in(folder_of(base), folder_of(candidate));
  for (const Case& c : cases) {
    if (!candidate.has(c) && base.has(c))
      plan.settled.push_back(missing_case(c, base.build.hash, "only the base has it"));
    if (candidate.has(c) && !candidate.subject)
      plan.settled.push_back(
          judge_stored(candidate.timed.at(c.name), pairing_of(c), plan.info.limits.threshold));
  }
  return plan;
}

}  // namespace opbench::harness
