#include "harness/run/unchanged.h"

#include <algorithm>
#include <random>
#include <span>

#include <fmt/format.h>

#include "harness/code/difference.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

using results::CaseRecord;

constexpr std::size_t kSampledGroups = 100;
// A program's case takes as long as twenty of an operator library.
constexpr std::size_t kSampledGroupsApart = 5;
constexpr double kBudgetSecondsForAGroup = 0.02;

// A count is left out because Valgrind's processor may choose other code than this one does.
bool may_be_unchanged(const Subject& subject, const CaseRecord& c) {
  const Pairing& pairing = c.pairing;
  return pairing.file && pairing.apart == subject.artifact.runs_apart &&
         pairing.blind_spot.gap == Gap::kNone && !pairing.is_in_doubt && !is_count(c.id.params) &&
         !is_on_gpu(c.id.params);
}

void mark_identical(const Subject& subject, Plan& plan) {
  std::map<std::string, bool> known;
  for (GroupRecord& group : plan.groups) {
    for (CaseRecord& c : group.cases) {
      Pairing& pairing = c.pairing;
      if (!pairing.file || pairing.hash == subject.artifact.build.hash) continue;
      const auto [entry, is_new] = known.try_emplace(pairing.hash);
      if (is_new) entry->second = are_same_stripped(*pairing.file, subject.artifact.file);
      pairing.identical = entry->second;
    }
  }
}

struct BaselineCases {
  BuildFile file;
  std::vector<Case> cases = {};
};

// Returns why some code could not be compared, or empty text.
std::string mark_same_code(const Subject& subject, const RunRequest& request, Plan& plan) {
  std::map<std::string, BaselineCases> by_baseline;
  std::map<std::string, Pairing*> pairings;
  Progress progress{.stage = Progress::Stage::kComparingCode};
  double total_cost = 0;
  for (GroupRecord& group : plan.groups) {
    for (CaseRecord& c : group.cases) {
      if (!may_be_unchanged(subject, c)) continue;
      c.pairing.has_same_code = c.pairing.identical && request.samples_unchanged;
      if (c.pairing.identical) continue;
      by_baseline.try_emplace(c.pairing.hash, BaselineCases{*c.pairing.file})
          .first->second.cases.push_back(c.id);
      pairings[c.id.name] = &c.pairing;
      ++progress.total;
      total_cost += expected_cost(c.id.params, 1);
    }
  }
  // Nothing is announced for a subject that gives up at once.
  const auto done = [&](const Group& group) {
    if (progress.done == 0) request.schedule.progress(progress);
    progress.done += std::ssize(group);
    for (const Case& c : group) progress.share += expected_cost(c.params, 1) / total_cost;
    request.schedule.progress(progress);
  };
  std::string doubt;
  for (const auto& [hash, baseline] : by_baseline) {
    const UnchangedCases unchanged = subject.compare_code(baseline.file, groups_of(baseline.cases),
                                                          request.schedule.processes, done);
    for (const std::string& name : unchanged.names) pairings.at(name)->has_same_code = true;
    if (!unchanged.doubt.empty()) {
      doubt = fmt::format("all cases of baseline {:.8} count as changed, since {}", hash,
                          unchanged.doubt);
    }
  }
  return doubt;
}

// A program's case is left out only once its files have been seen. If it is timed after all, its
// code has still moved, which may change its time by more than a kernel's.
void leave_to_watch(std::span<GroupRecord> unchanged, std::size_t sampled) {
  for (std::size_t i = 0; GroupRecord & group : unchanged) {
    for (CaseRecord& c : group.cases) {
      c.pairing.has_same_code = false;
      c.pairing.may_go_untimed = i >= sampled;
    }
    ++i;
  }
}

void sample_unchanged(const Subject& subject, Plan& plan, const Say& say) {
  const auto is_changed = [](const GroupRecord& group) {
    return !std::ranges::all_of(group.cases, &Pairing::has_same_code, &CaseRecord::pairing);
  };
  const std::span unchanged(
      std::stable_partition(plan.groups.begin(), plan.groups.end(), is_changed), plan.groups.end());
  std::ranges::shuffle(unchanged, std::mt19937_64(std::random_device{}()));
  std::int64_t all = 0;
  for (const GroupRecord& group : plan.groups) all += std::ssize(group.cases);
  std::int64_t same = 0;
  for (const GroupRecord& group : unchanged) same += std::ssize(group.cases);
  say(fmt::format("counted as changed: {} of {}", results::format_count(all - same),
                  results::count_of(all, "case")));
  if (subject.artifact.runs_apart) return leave_to_watch(unchanged, kSampledGroupsApart);
  for (std::size_t i = 0; GroupRecord & group : unchanged) {
    for (CaseRecord& c : group.cases) {
      c.pairing.is_sample = unchanged.size() > kSampledGroups;
      if (i >= kSampledGroups) plan.settled.push_back(judge_by_code(c));
    }
    ++i;
  }
  plan.groups.resize(plan.groups.size() - unchanged.size() +
                     std::min(unchanged.size(), kSampledGroups));
}

}  // namespace

void allow_for_unchanged_code(const Subject& subject, const RunRequest& request, Plan& plan) {
  mark_identical(subject, plan);
  // Comparing all the code would not pay for a program, nor if a short budget leaves most out.
  if (!request.samples_unchanged &&
      (subject.artifact.runs_apart ||
       request.schedule.budget_seconds <
           kBudgetSecondsForAGroup * static_cast<double>(plan.groups.size())))
    return;
  const double start = request.schedule.timer.seconds();
  const std::string doubt = mark_same_code(subject, request, plan);
  plan.info.seconds += request.schedule.timer.seconds() - start;
  if (!request.samples_unchanged) return;
  if (!doubt.empty()) request.say("warning: --changed: " + doubt);
  sample_unchanged(subject, plan, request.say);
}

}  // namespace opbench::harness
