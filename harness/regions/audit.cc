#include "harness/regions/audit.h"

#include <cmath>

#include "harness/regions/alternation.h"
#include "opbench/ops/quota.h"
#include "results/judge/audit.h"
#include "results/report/regions.h"

namespace opbench::harness {
namespace {

using results::Region;
using results::Ruling;

// A turn must dwarf the wake-up of its process and team.
constexpr double kRegionTurnNs = 2e6;
// A longer call hardly notices how the turn before it left the caches and the team.
constexpr double kUnwarmedCallNs = 20e6;
// The rounds of one process take about this long, within these bounds.
constexpr double kRoundsNs = 0.6e9;
constexpr double kLeastRounds = 2;
constexpr double kMostRounds = 16;

// This is the case with one region forced, or with none. It also times some regions by themselves.
class ForcedArm : public Arm {
 public:
  ForcedArm(ForcedCase& forced, Forcing forcing, std::vector<const FoundRegion*> watched,
            double call_ns)
      : forced_(forced),
        forcing_(std::move(forcing)),
        watched_(std::move(watched)),
        call_ns_(call_ns) {}

  void prepare(std::uint64_t /*placement*/) override {}
  Sample calibrate(const Turn& /*turn*/) override { return {call_ns_}; }
  void advance(Window& /*window*/, Turn /*turn*/) override {}

  Sample sample(const Turn& /*turn*/) override {
    if (call_ns_ < kUnwarmedCallNs) forced_.take_turn(forcing_, kRegionTurnNs / 4, call_ns_);
    const TracedTurn turn = forced_.take_turn(forcing_, kRegionTurnNs, call_ns_);
    for (const FoundRegion* region : watched_) {
      double ns = 0;
      double calls = 0;
      for (const RegionCall& call : turn.log) {
        if (!region->has(call)) continue;
        ns += call.ns;
        ++calls;
      }
      if (calls > 0) own_ns_[region].push_back(ns / calls);
    }
    return turn.sample;
  }

  // Returns the time of one call of a watched region, or `otherwise` if it was not called.
  double own_ns(const FoundRegion& region, double otherwise) const {
    return own_ns_.contains(&region) ? results::median(own_ns_.at(&region)) : otherwise;
  }

 private:
  ForcedCase& forced_;
  Forcing forcing_;
  std::vector<const FoundRegion*> watched_;
  double call_ns_;
  std::map<const FoundRegion*, std::vector<double>> own_ns_;
};

double rounds_for(const RegionSurvey& survey, std::size_t regions) {
  const double turn_ns = survey.case_ns < kUnwarmedCallNs
                             ? std::max(2 * survey.case_ns, 1.25 * kRegionTurnNs)
                             : survey.case_ns;
  return kRoundsNs / turn_ns / static_cast<double>(regions + 1);
}

void add_trial(results::RegionRecord& record, results::RegionTrial trial) {
  trial.whole.distrust =
      distrust_of(record.team, ops::usable_cpus(), !trial.whole.distrust.empty());
  record.trials.push_back(std::move(trial));
}

void give_up(results::RegionRecord& record, const std::string& reason) {
  record.region.note = "when it was forced, " + results::lines_in(reason)[0];
}

// Returns false if the region must take whole calls as its turns.
bool add_trial_by_blocks(ForcedCase& forced, FoundRegion& found) try {
  const auto trial = can_alternate(found) ? alternate(forced, found) : std::nullopt;
  if (trial) add_trial(found.record, *trial);
  return trial.has_value();
} catch (const Failure& failure) {
  give_up(found.record, failure.what());
  return true;
}

// Gives each region a trial in the current process. One that fails there is not audited.
void add_trials(ForcedCase& forced, RegionSurvey& survey, const std::vector<FoundRegion*>& open) {
  std::vector<ArmPair> pairs;
  const auto add = [&](const Forcing& forcing, std::vector<const FoundRegion*> watched) {
    pairs.push_back(
        {{}, "", std::make_unique<ForcedArm>(forced, forcing, std::move(watched), survey.case_ns)});
  };
  add({}, {open.begin(), open.end()});
  for (const FoundRegion* region : open) add(region->other_mode, {region});
  const auto rounds = static_cast<std::size_t>(
      std::clamp(rounds_for(survey, open.size()), kLeastRounds, kMostRounds));
  const std::vector<Outcome> outcomes = time_pairs(pairs, {.min_rounds = rounds,
                                                           .max_rounds = 2 * rounds,
                                                           .budget_ns = kRoundsNs,
                                                           .seed = std::random_device()()});
  if (!pairs[0].candidate) throw Failure(outcomes[0].reason);

  const auto arm = [&](std::size_t i) -> const ForcedArm& {
    return dynamic_cast<ForcedArm&>(*pairs[i].candidate);
  };
  for (std::size_t i = 0; FoundRegion * found : open) {
    results::RegionRecord& record = found->record;
    if (!pairs[++i].candidate) {
      give_up(record, outcomes[i].reason);
      continue;
    }
    results::Trial whole = outcomes[0].trial;
    whole.baseline = outcomes[i].trial.candidate;
    add_trial(record, {whole, arm(0).own_ns(*found, record.region.auto_ns),
                       arm(i).own_ns(*found, record.region.other_ns().value())});
  }
}

bool has_failed(const FoundRegion& found) { return !found.record.region.note.empty(); }

// Where calls are short, every region is paired. Otherwise only those that lose by themselves are.
void settle(ForcedCase& forced, RegionSurvey& survey, double tolerance) {
  const bool pairs_all = rounds_for(survey, survey.regions.size()) >= results::kMinPairs;
  for (;; forced.end_process()) {
    std::vector<FoundRegion*> open;
    for (FoundRegion& found : survey.regions) {
      const results::RegionRecord& record = found.record;
      if (!has_failed(found) &&
          ((pairs_all && record.trials.empty()) || judge_region(record, tolerance).pending))
        open.push_back(&found);
    }
    if (open.empty()) return;
    double call_ns = survey.case_ns;
    // The first calls of a fresh process start its team, and touch its memory.
    if (!open[0]->record.trials.empty()) forced.take_turn({}, 2 * kRegionTurnNs, call_ns);
    std::erase_if(open, [&](FoundRegion* found) { return add_trial_by_blocks(forced, *found); });
    if (!open.empty()) add_trials(forced, survey, open);
  }
}

results::Audit audit_build(const Subject& subject, const BuildFile& file, const JobCase& item,
                           const ProcessOptions& options, double tolerance,
                           const results::Decision* finding) try {
  ForcedCase forced(subject, file, item, options);
  Places places(file, subject.artifact.build.library);
  RegionSurvey survey = survey_regions(forced, places);
  for (FoundRegion& found : survey.regions) {
    const auto is_it = [&](const Region& old) {
      return old.is_wrong() && are_alike(old, found.record.region);
    };
    found.record.was_wrong = finding != nullptr && std::ranges::any_of(finding->regions, is_it);
  }
  settle(forced, survey, tolerance);
  results::Audit audit = std::move(survey.rest);
  for (const FoundRegion& found : survey.regions) {
    const Region& region = audit.regions.emplace_back(
        has_failed(found) ? found.record.region : judge_region(found.record, tolerance).region);
    if (region.verdict == Ruling::kNotAudited)
      audit.gap = "for " + results::place_of(region) + ", " + region.note;
  }
  if (forced.tracer().has_overflowed()) audit.gap = "it calls more regions than can be logged";
  std::ranges::stable_sort(audit.regions, std::greater(), [](const Region& region) {
    return std::pair(region.lost_ns, region.calls * region.auto_ns);
  });
  return audit;
} catch (const Failure& failure) {
  return {.gap = "its regions cannot be traced: " + results::lines_in(failure.what())[0]};
}

}  // namespace

// Half the tolerance is enough for the base, or a region that both have near it would often seem
// new.
void audit_regions(const Subject& subject, GroupRecord& group, const ProcessOptions& options,
                   double tolerance) {
  const auto record = std::ranges::find_if(group.cases, &results::CaseRecord::decides);
  if (!subject.stated_options.omp_audit || record == group.cases.end() || record->audit ||
      !record->is_alive() || record->trials.empty() || is_on_gpu(record->id.params))
    return;
  const Pairing& pairing = record->pairing;
  results::Audit& audit = record->audit.emplace(audit_build(
      subject, subject.artifact.file, {.id = record->id, .redirections = pairing.redirections},
      options, tolerance, pairing.open_finding()));
  if (!pairing.excuses_shared_decisions || !pairing.file ||
      std::ranges::none_of(audit.regions, &Region::is_wrong))
    return;
  const JobCase base{.id = record->baseline_id(), .redirections = pairing.file->redirections};
  audit.is_shared = pairing.identical ||
                    errs_within(audit.regions, audit_build(subject, *pairing.file, base, options,
                                                           std::sqrt(tolerance), nullptr)
                                                   .regions);
}

}  // namespace opbench::harness
