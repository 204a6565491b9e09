#include "harness/run/comparison_run.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/cases/membership.h"
#include "harness/cases/words.h"
#include "harness/run/shelf.h"
#include "harness/run/side.h"
#include "harness/system/machine.h"
#include "results/judge/history.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

using results::CaseResult;
using results::Verdict;

constexpr const char* kCandidateOnly = "only the candidate has it";

bool has_operator(const Side& side, const std::string& op) {
  return std::ranges::count(side.contender->description.operators, op, &OperatorInfo::name) > 0;
}

// What the suite selects of either library.
std::vector<Axes> suite_cases(const Target& target, const Side& base, const Side& candidate) {
  const Description& ours = candidate.contender->description;
  return cases_of(expand(target.suite, target.selectors, merge(ours, base.contender->description)));
}

// The stored runs' cases, and those of any operator that only a library's file has.
std::vector<Axes> stored_cases(const Target& target, const Side& base, const Side& candidate,
                               bool has_suite) {
  std::vector<Axes> cases;
  for (const Side* side : {&candidate, &base}) {
    for (const auto& entry : side->timed) cases.push_back(entry.second.axes);
    const Side& other = side == &base ? candidate : base;
    if (side->run || !other.contender) continue;
    Description extra = side->contender->description;
    std::erase_if(extra.operators, [&](const OperatorInfo& op) {
      return has_operator(other, op.name) || !contains(op.forward_dtypes, "float32");
    });
    if (!extra.operators.empty())
      std::ranges::copy(cases_of(expand(target.suite, {}, extra)), std::back_inserter(cases));
  }
  Description known;
  for (const Side* side : {&candidate, &base}) {
    if (side->contender) known = merge(known, side->contender->description);
  }
  std::erase_if(cases, [&](const Axes& axes) {
    return has_suite ? !would_select(target.suite, target.selectors, axes, known)
                     : !admits(target.selectors, axes, known);
  });
  if (cases.empty()) {
    throw InputError(
        "the selection matches none of the stored cases; `opbench check RUN --all` shows them");
  }
  return cases_of(groups_of(cases));
}

results::Past past_of(const Side& base, const std::string& name, const results::Machine& machine) {
  const auto found = base.timed.find(name);
  if (found == base.timed.end() || base.run->machine.kind() != machine.kind()) return {};
  return {{{base.run->number, found->second.time_ns.value(), found->second.threads_used}}};
}

// For a candidate that cannot be run again.
CaseResult from_stored_times(const Side& base, const Side& candidate, const Axes& axes,
                             const RunRequest& request) {
  CaseResult result = candidate.timed.at(case_name(axes));
  result.threshold = request.target.suite.threshold_for(result.name);
  results::Comparison comparison{.verdict = Verdict::kNew, .note = kCandidateOnly};
  if (base.has(axes)) {
    const results::Past past = past_of(base, result.name, candidate.run->machine);
    comparison =
        past.timings.empty()
            ? results::Comparison{.note = "the base has no time from that kind of machine"}
            : results::compare_with_history({{past.timings[0].ns}}, *result.time_ns,
                                            result.threshold.value_or(request.limits.threshold));
    comparison.note = fmt::format("{}; {}", candidate.blind_spot.cause,
                                  comparison.note.empty() ? "judged by history" : comparison.note);
  }
  result.verdict = comparison.verdict;
  result.ratio = comparison.ratio;
  result.note = comparison.note;
  result.evidence = comparison.ratio ? results::Evidence::kHistory : results::Evidence::kNone;
  result.baseline = base.has(axes) ? base.build.hash : "";
  result.gap = base.has(axes) ? candidate.blind_spot.gap : results::Gap::kNone;
  return result;
}

results::RunInfo describe_comparison(const RunRequest& request, const Side& base,
                                     const Side& candidate, const std::vector<Group>& groups) {
  results::RunInfo info = candidate.contender
                              ? describe_run(request, *candidate.contender, candidate.name, groups)
                              : *candidate.run;
  if (const auto& stored = candidate.run) {
    info.git_commit = stored->git_commit;
    info.git_dirty = stored->git_dirty;
    info.library_path = stored->library_path;
  }
  info.command = "compare";

  info.seconds = 0;
  info.plan.clear();
  info.shard = {};
  info.compared = results::Compared{base.name, candidate.name};
  info.label = request.label;
  info.limits = request.limits;
  info.suite = request.target.suite.name;
  return info;
}

}  // namespace

results::Run run_comparison(const RunRequest& request, const results::Compared& sides,
                            bool has_suite) {
  results::check_database(request.database);
  Side base = at("BASE", [&] { return find_side(sides.base, request); });
  Side candidate = at("CANDIDATE", [&] { return find_side(sides.candidate, request); });
  if (!candidate.contender && !base.run) {
    throw InputError(fmt::format("run {} cannot be timed against a library: {}", candidate.name,
                                 candidate.blind_spot.cause));
  }
  BlindSpot blind_spot = separate_dependencies(base, candidate, request.workers);
  for (const Side* side : {&candidate, &base}) {
    if (side->blind_spot.gap != results::Gap::kNone) blind_spot = side->blind_spot;
  }
  if (blind_spot.gap == results::Gap::kNone && base.contender && candidate.contender &&
      pair_builds(*base.contender, *candidate.contender).identical)
    request.say("warning: both sides are the same build");
  const bool from_suite =
      base.contender && candidate.contender && (has_suite || (!base.run && !candidate.run));

  RunPlan plan;
  std::vector<Axes> measured;
  for (const Axes& axes : from_suite ? suite_cases(request.target, base, candidate)
                                     : stored_cases(request.target, base, candidate, has_suite)) {
    if (candidate.has(axes) && candidate.contender) {
      measured.push_back(axes);
    } else if (candidate.has(axes)) {
      plan.unmeasured.push_back(from_stored_times(base, candidate, axes, request));
    } else if (base.has(axes)) {
      plan.unmeasured.push_back({.name = case_name(axes),
                                 .axes = axes,
                                 .verdict = Verdict::kMissing,
                                 .note = "only the base has it",
                                 .baseline = base.build.hash,
                                 .gap = results::Gap::kVanished});
    }
  }
  plan.groups = groups_of(measured);
  if (candidate.contender) {
    Worker worker(candidate.contender->file, request.workers);
    check_needs(worker, request.target, plan.groups, available_memory_bytes());
  }

  Ledger ledger(request.database, request.say);
  for (Side* side : {&base, &candidate}) {
    if (!side->run)
      Shelf(ledger.database(), this_account(), request.trust_archive).keep(*side->contender);
  }
  plan.info = describe_comparison(request, base, candidate, plan.groups);
  if (!from_suite && !has_suite)
    plan.info.suite = (candidate.run ? candidate.run : base.run)->suite;
  if (candidate.contender) plan.library = candidate.contender->file;
  plan.pairing_of = [&, machine = plan.info.machine](const Axes& axes) {
    if (!base.has(axes)) return Pairing{.blind_spot = kCandidateOnly};
    Pairing pairing = base.contender ? pair_builds(*base.contender, *candidate.contender)
                                     : Pairing{base.build.hash};
    pairing.blind_spot = blind_spot.cause;
    pairing.gap = blind_spot.gap;
    pairing.excuses_shared_decisions = true;
    const auto wrong = base.wrong_decisions.find(case_name(axes));
    if (wrong != base.wrong_decisions.end()) pairing.wrong_threads = wrong->second;
    pairing.past = past_of(base, case_name(axes), machine);
    return pairing;
  };
  plan.thresholds = thresholds_of(request, plan.groups);
  return record_run(ledger, request, plan);
}

}  // namespace opbench::harness
