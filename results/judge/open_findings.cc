#include "results/judge/open_findings.h"

#include "results/judge/coverage.h"
#include "results/judge/waivers.h"

namespace opbench::results {
namespace {

// Returns the latest entry that found the case slower, unless it was mended or accepted since.
const Entry* open_slowdown(const History& history) {
  for (std::size_t i = 0; const Entry* entry = history.was_ever_flagged ? history.at(i) : nullptr;
       ++i) {
    const CaseResult& c = entry->result;
    if (acceptance_of(*entry, history)) break;
    if (c.verdict == Verdict::kSlower) {
      while (i-- > 0) {
        if (shows_mended(history.at(i)->result, c.evidence)) return nullptr;
      }
      return entry;
    }
    // An imported time is judged by all the runs before it, and so has the last word.
    if (entry->command == "import" ? c.value.has_value()
                                   : c.gap == Gap::kNone && shows_mended(c, {}))
      break;
  }
  return nullptr;
}

// A skipped case is expected if this kind of machine timed it, and nobody accepted a skip since.
bool is_expected(const History& history) {
  for (std::size_t i = 1; const Entry* entry = history.at(i); ++i) {
    if (entry->conditions.machine_id != history.at(0)->conditions.machine_id) continue;
    if (entry->result.value) return true;
    if (entry->result.gap == Gap::kSkip) return !acceptance_of(*entry, history);
    if (entry->result.verdict == Verdict::kSkipped) return false;
  }
  return false;
}

void repeat_slowdown(CaseResult& tonight, const CaseResult& red) {
  // A pair that is too noisy to prove anything still says best how large the slowdown is now.
  if (tonight.evidence != red.evidence || red.evidence == Evidence::kHistory ||
      tonight.ratio.value_or(Interval{}).estimate <= 1 + tonight.threshold.value()) {
    tonight.evidence = red.evidence;
    tonight.ratio = red.ratio;
  }
  if (tonight.gap == Gap::kNone)
    tonight.gap = tonight.verdict == Verdict::kSkipped ? Gap::kSkip : Gap::kNoise;
  tonight.verdict = Verdict::kSlower;
}

// A decision is wrong only for a kind of machine and its settings, and only while auto makes it.
const Entry* unmended_decision(const History& history) {
  const Entry& tonight = *history.at(0);
  const std::optional<Decision>& now = tonight.decision;
  if (now ? now->verdict != Ruling::kInconclusive : tonight.result.gap != Gap::kBudget)
    return nullptr;
  for (std::size_t i = 1; const Entry* entry = history.was_ever_wrong ? history.at(i) : nullptr;
       ++i) {
    const std::optional<Decision>& old = entry->decision;
    if (!old || old->verdict == Ruling::kInconclusive ||
        entry->conditions.machine_id != tonight.conditions.machine_id ||
        entry->conditions.openmp_settings != tonight.conditions.openmp_settings)
      continue;
    const bool chose_alike = !now || (now->threads_used > 1) == (old->threads_used > 1);
    return old->verdict == Ruling::kWrong && chose_alike ? entry : nullptr;
  }
  return nullptr;
}

}  // namespace

std::optional<Entry> carry_forward(const History& history) {
  Entry tonight = *history.at(0);
  CaseResult& c = tonight.result;
  const bool is_lost = c.verdict == Verdict::kSkipped && is_expected(history);
  if (is_lost) c.gap = Gap::kSkip;
  const bool is_undecided = c.verdict != Verdict::kSlower && c.verdict != Verdict::kFailed &&
                            (c.gap != Gap::kNone || c.verdict == Verdict::kInconclusive ||
                             c.verdict == Verdict::kSkipped);
  const Entry* red = is_undecided ? open_slowdown(history) : nullptr;
  const Entry* wrong = unmended_decision(history);
  if (red != nullptr) repeat_slowdown(c, red->result);
  if (wrong != nullptr) {
    tonight.decision = wrong->decision;
    tonight.decision->success.reset();
    tonight.decision->note = "it was wrong before, and has not been measured as mended";
  }
  const Entry* source = red != nullptr ? red : wrong;
  if (source != nullptr && c.gap == Gap::kBudget) tonight.baseline_id = source->baseline_id;
  return is_lost || source != nullptr ? std::optional(tonight) : std::nullopt;
}

const Entry* open_result(const History& history) {
  if (const Entry* red = open_slowdown(history)) return red;
  const Entry* last = history.at(0);
  if (last == nullptr || last->result.gap == Gap::kHistory) return nullptr;
  const Coverage coverage = coverage_of(last->result);
  const bool is_open = coverage == Coverage::kFailed || coverage == Coverage::kUnchecked;
  return is_open && !acceptance_of(*last, history) ? last : nullptr;
}

const Entry* open_decision(const History& history) {
  for (std::size_t i = 0; const Entry* entry = history.was_ever_wrong ? history.at(i) : nullptr;
       ++i) {
    if (!entry->decision) continue;
    if (entry->decision->verdict == Ruling::kWrong) return entry;
    if (entry->is_finished || entry->decision->verdict == Ruling::kRight) break;
  }
  return nullptr;
}

bool is_retired(const History& history) {
  const Entry* last = history.at(0);
  return last != nullptr && last->result.gap == Gap::kVanished && acceptance_of(*last, history);
}

Urgency urgency_of(const History& history, bool is_muted) {
  for (std::size_t i = 0; const Entry* entry = history.at(i); ++i) {
    const CaseResult& c = entry->result;
    if (c.gap == Gap::kBudget || c.evidence == Evidence::kCode || c.is_provisional) continue;
    const bool was_red = c.verdict == Verdict::kSlower || c.verdict == Verdict::kFailed ||
                         coverage_of(c) == Coverage::kUnchecked ||
                         (entry->decision && entry->decision->verdict == Ruling::kWrong);
    return {is_muted, is_muted || !was_red, entry->run};
  }
  return {is_muted, true, 0};
}

// A program's benchmarks may be spread over several files a night. So an import is compared with
// the latest earlier one that shares a benchmark with it, or if none does, with the one before it.
// A benchmark that an import in between has is not missing.
std::set<std::string> vanished_cases(
    const std::vector<CaseResult>& tonight, std::size_t imports,
    const std::function<std::vector<CaseResult>(std::size_t)>& earlier) {
  std::set<std::string> ours;
  for (const CaseResult& c : tonight) ours.insert(c.name);
  std::set<std::string> present = ours;
  std::set<std::string> lacking_from_latest;
  for (std::size_t i = 0; i < imports; ++i) {
    std::set<std::string> lacking;
    bool shares_a_case = false;
    for (const CaseResult& c : earlier(i)) {
      const bool is_let_go =
          !c.value && (c.waiver || (c.verdict == Verdict::kSkipped && c.gap == Gap::kNone));
      if (!is_let_go && !present.contains(c.name)) lacking.insert(c.name);
      if (c.gap == Gap::kVanished) continue;
      shares_a_case = shares_a_case || ours.contains(c.name);
      present.insert(c.name);
    }
    if (shares_a_case) return lacking;
    if (i == 0) lacking_from_latest = lacking;
  }
  return lacking_from_latest;
}

}  // namespace opbench::results
