#include "harness/plan/comparison.h"

#include <set>

#include <fmt/format.h>

#include "harness/measure/counting.h"
#include "harness/plan/archive.h"
#include "harness/system/machine.h"
#include "results/judge/compilers.h"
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

using CaseLister = std::function<std::vector<Case>(const Target&)>;

// These are the selected cases that the base has under another name.
class RenamedCases {
 public:
  // The matches are made among all names, so that selecting a case by its name changes nothing.
  RenamedCases(const Side& base, const Side& candidate, const std::vector<Case>& selected,
               const Target& target, const CaseLister& list) {
    std::set<std::string> wanted;
    for (const Case& c : selected) {
      if (!base.has(c) && candidate.has(c)) wanted.insert(c.name);
    }
    if (wanted.empty()) return;
    std::vector<Case> gone;
    std::vector<Case> added;
    for (const Case& c : by_any_name(selected, target, list)) {
      if (const bool is_old = base.has(c); is_old != candidate.has(c))
        (is_old ? gone : added).push_back(c);
    }
    for (const results::Rename& rename : results::find_renames(gone, added)) {
      // Only a pair can show that a guess is wrong.
      const bool is_paired = base.subject && candidate.subject;
      if (!wanted.contains(rename.to.name) ||
          (is_paired ? !can_follow(rename, *candidate.subject) : rename.is_guessed))
        continue;
      by_name_[rename.to.name] = rename;
      former_names_.insert(rename.from.name);
    }
  }

  // Returns null unless the case has a former name.
  const results::Rename* find(const Case& c) const {
    const auto found = by_name_.find(c.name);
    return found == by_name_.end() ? nullptr : &found->second;
  }

  bool is_former(const Case& c) const { return former_names_.contains(c.name); }

 private:
  static std::vector<Case> by_any_name(std::vector<Case> cases, Target target,
                                       const CaseLister& list) {
    target.selectors.set_filter({"*"});
    if (target.selectors.has("op")) target.selectors.set_axis("op", {"*"});
    try {
      std::ranges::move(list(target), std::back_inserter(cases));
    } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
      // The other selectors need not suit every operator. Then only the selected ones are matched.
    }
    return cases_of(groups_of(std::move(cases)));
  }

  std::map<std::string, results::Rename> by_name_;
  std::set<std::string> former_names_;
};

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
  info.id = 0;
  info.git_branch.reset();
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

// `c` is the case as the base knows it.
Pairing pair_sides(const Side& base, const Side& candidate, const Case& c,
                   const results::BlindSpot& blind_spot, const results::Machine& machine) {
  if (!base.has(c)) return {.blind_spot = {"only the candidate has it"}};
  Pairing pairing = base.subject && candidate.subject
                        ? pair_builds(base.subject->artifact, candidate.subject->artifact)
                        : Pairing{.hash = base.build.hash,
                                  .compiler_change = results::blame_compiler(
                                      base.build.compiler, candidate.build.compiler)};
  pairing.blind_spot = candidate.subject ? blind_spot : candidate.blind_spot;
  pairing.excuses_shared_decisions = true;
  if (base.wrong_decisions.contains(c.name)) pairing.wrong_before = base.wrong_decisions.at(c.name);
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
  const CaseLister list = [&](const Target& target) {
    return cases_of(stored_cases(target, base, candidate, has_suite));
  };
  const std::vector<Case> cases = list(request.target);
  const RenamedCases renamed(base, candidate, cases, request.target, list);
  for (const Case& c : cases) {
    if (renamed.is_former(c)) continue;
    if (!candidate.has(c)) {
      plan.settled.push_back(missing_case(c, "", "only the base has it"));
      continue;
    }
    CaseResult result = candidate.timed.at(c.name);
    result.threshold = request.target.suite.threshold_for(c.name);
    const results::Rename* rename = renamed.find(c);
    const Case& theirs = rename == nullptr ? c : rename->from;
    result = judge_unpaired(base.has(theirs) ? &base.timed.at(theirs.name) : nullptr, result,
                            plan.info.limits.threshold, is_one_machine);
    if (rename != nullptr) annotate(result, {.former = theirs});
    plan.settled.push_back(result);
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
    request.say("warning: " + candidate.build.library +
                ": both sides are the same build, but for any files that their cases open");

  const bool from_suite = are_loaded && (has_suite || (!base.run && !candidate.run));
  const CaseLister list = [&](const Target& wanted) {
    return cases_of(from_suite ? candidate.subject->list(wanted, base.subject.get())
                               : stored_cases(wanted, base, candidate, has_suite));
  };
  const std::vector<Case> cases = list(target);
  const RenamedCases renamed(base, candidate, cases, target, list);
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
  if (has_suite && !target.suite.is_default) plan.info.suite = target.suite.name;
  if (!from_suite && !has_suite)
    plan.info.suite = (candidate.run ? candidate.run : base.run)->suite;
  const auto pairing_of = [&](const Case& c) {
    const results::Rename* rename = renamed.find(c);
    Pairing pairing = pair_sides(base, candidate, rename == nullptr ? c : rename->from, blind_spot,
                                 plan.info.machine);
    if (rename != nullptr) pairing.follow(rename->from);
    pairing.threshold = target.suite.threshold_for(c.name);
    return pairing;
  };
  plan.groups = pair_cases(groups, pairing_of);
  plan.inputs = {base.versions, candidate.versions,
                 read_outputs(database, plan.info.build.library)};
  if (!base.versions && !base.run && !candidate.run)
    plan.inputs.baseline = versions_in(folder_of(base), folder_of(candidate));
  if (!base.run && !candidate.run && base.subject->directory != candidate.subject->directory)
    plan.inputs.baseline_directory = base.subject->directory;
  for (const Case& c : cases) {
    if (const results::Rename* rename = renamed.find(c)) plan.renames.push_back(*rename);
    if (!candidate.has(c) && base.has(c) && !renamed.is_former(c))
      plan.settled.push_back(missing_case(c, base.build.hash, "only the base has it"));
    if (candidate.has(c) && !candidate.subject)
      plan.settled.push_back(
          judge_stored(candidate.timed.at(c.name), pairing_of(c), plan.info.limits.threshold));
  }
  return plan;
}

}  // namespace opbench::harness
