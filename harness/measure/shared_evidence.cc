#include "harness/measure/shared_evidence.h"

#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

constexpr std::size_t kCasesOfASmallRun = 32;
// A pair of first windows for each of this many cases takes some minutes.
constexpr std::size_t kChangedCasesOfABroadRun = 2000;
// An allocator treats large blocks differently, so a small shape cannot stand in for a large one.
constexpr std::int64_t kLargeElements = 1 << 18;

}  // namespace

SharedEvidence::SharedEvidence(const Subject& subject, const std::vector<GroupRecord>& groups) {
  std::size_t all = 0;
  std::size_t changed = 0;
  for (const GroupRecord& group : groups) {
    all += group.cases.size();
    for (const results::CaseRecord& c : group.cases)
      changed += c.pairing.file && !c.pairing.shares_code() ? 1U : 0U;
  }
  shares_ = !subject.artifact.runs_apart && all > kCasesOfASmallRun;
  is_broad_ = changed > kChangedCasesOfABroadRun;
}

std::string SharedEvidence::kernel_of(const results::CaseRecord& record) const {
  return shares_ && !record.id.params.empty() ? kernel_name(record.id.params) : record.id.name;
}

// Of a group's modes auto gets the window, since users run it.
std::vector<Outcome> SharedEvidence::measure(Process& process, Job job) {
  JobCase* chosen = nullptr;
  for (JobCase& item : job.cases) {
    if (is_broad_ && item.window_ns == results::kFirstWindowNs) item.is_window_optional = true;
    if (item.is_window_optional && (chosen == nullptr || item.id.params["mode"] == "auto"))
      chosen = &item;
  }
  if (!shares_ || chosen == nullptr) return process.measure(job);
  const bool is_paired = chosen->compares_windows();
  const std::tuple key(kernel_name(chosen->id.params), chosen->window_ns, is_paired,
                       is_paired && chosen->id.params.elements() >= kLargeElements);
  for (JobCase& item : job.cases) {
    if (item.is_window_optional && (&item != chosen || steady_.contains(key))) item.window_ns = 0;
  }
  std::vector<Outcome> outcomes = process.measure(job);
  for (std::size_t i = 0; const JobCase& item : job.cases)
    outcomes[i++].trial.was_window_spared = item.is_window_optional && item.window_ns == 0;
  const results::Trial& trial = outcomes.begin()[chosen - job.cases.data()].trial;
  if (trial.candidate.mean && looks_agree(trial, chosen->threshold)) steady_.insert(key);
  return outcomes;
}

// Against another baseline, a sibling shows nothing.
void SharedEvidence::learn(const GroupRecord& group, const GroupVerdicts& verdicts) {
  for (std::size_t i = 0; const CaseResult& result : verdicts.cases) {
    const results::CaseRecord& record = group.cases[i++];
    if (!shares_ || result.evidence != results::Evidence::kPaired) continue;
    const std::string key = kernel_of(record) + record.pairing.hash;
    if (result.verdict == Verdict::kSlower) confirmed_[key].are_slower = true;
    if (result.verdict == Verdict::kFaster) confirmed_[key].are_faster = true;
  }
}

bool SharedEvidence::tell_of_siblings(GroupRecord& group) const {
  bool is_news = false;
  for (results::CaseRecord& record : group.cases) {
    const auto found = confirmed_.find(kernel_of(record) + record.pairing.hash);
    if (found != confirmed_.end() && std::exchange(record.siblings, found->second) != found->second)
      is_news = true;
  }
  return is_news;
}

}  // namespace opbench::harness
