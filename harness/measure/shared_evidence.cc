#include "harness/measure/shared_evidence.h"

#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

constexpr std::size_t kCasesOfASmallRun = 32;
// A pair of first windows for each of this many cases takes some minutes.
constexpr std::size_t kChangedCasesOfABroadRun = 2000;
// An allocator treats large blocks differently, so a small shape cannot stand in for a large one.
constexpr std::int64_t kLargeElements = 1 << 18;

SharedEvidence::WindowKind window_kind_of(const JobCase& item) {
  const bool is_paired = item.compares_windows();
  return {kernel_name(item.id.params), item.window_ns, is_paired,
          is_paired && item.id.params.elements() >= kLargeElements};
}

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

// Unless another mode is preferred, auto gets the window, since users run it.
std::optional<SharedEvidence::WindowKind> SharedEvidence::spare_windows(
    Job& job, const std::function<bool(const JobCase&)>& is_preferred) const {
  const auto rank = [&](const JobCase& item) {
    return std::tuple(item.is_window_optional, is_preferred && is_preferred(item),
                      item.id.params["mode"] == "auto");
  };
  for (JobCase& item : job.cases) {
    item.is_window_optional = shares_ && (item.is_window_optional ||
                                          (is_broad_ && item.window_ns == results::kFirstWindowNs));
  }
  const JobCase& chosen = *std::ranges::max_element(job.cases, {}, rank);
  if (!chosen.is_window_optional) return std::nullopt;
  WindowKind kind = window_kind_of(chosen);
  for (JobCase& item : job.cases) {
    if (item.is_window_optional && (&item != &chosen || steady_.contains(kind))) item.window_ns = 0;
  }
  return kind;
}

void SharedEvidence::spare_checks_of_gain(Job& job) const {
  for (JobCase& item : job.cases) {
    if (shares_ && is_broad_ && item.is_window_optional) item.window_ns = 0;
  }
}

void SharedEvidence::note_windows(const Job& job, std::vector<Outcome>& outcomes) {
  for (std::size_t i = 0; const JobCase& item : job.cases) {
    results::Trial& trial = outcomes[i++].trial;
    if (!item.is_window_optional) continue;
    trial.was_window_spared = item.window_ns == 0;
    if (trial.candidate.mean && looks_agree(trial, item.threshold))
      steady_.insert(window_kind_of(item));
  }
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
