#include "results/judge/decision.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "results/judge/estimate.h"
#include "results/judge/slowdown.h"

namespace opbench::results {
namespace {

constexpr int kProcessesToAgree = 4;
constexpr int kSpareProcesses = 1;
constexpr int kSpareProcessesForSuspects = 3;
// A process that met a busy machine uses up only this much of a spare one.
constexpr double kWeightOfBusyProcess = 0.25;

const Series& faster_mode(const ModeTrials& modes) {
  const Series& always = modes.always.candidate;
  const Series& never = modes.never.candidate;
  return paired_ratio(always.values, never.values).estimate < 1 ? always : never;
}

// Compares auto with the mode whose thread count it did not take, unless both modes took the same.
std::optional<Interval> against_alternative(const ModeTrials& modes) {
  const Series& automatic = modes.automatic.candidate;
  const Series& always = modes.always.candidate;
  const Series& never = modes.never.candidate;
  if (always.threads == never.threads) return std::nullopt;
  if (automatic.threads == never.threads) return paired_ratio(automatic.values, always.values);
  if (automatic.threads == always.threads) return paired_ratio(automatic.values, never.values);
  return paired_ratio(automatic.values, faster_mode(modes).values);
}

// Returns the ruling of a single process.
Ruling read(const ModeTrials& modes, double tolerance) {
  const auto regret = against_alternative(modes);
  if (!regret || !modes.automatic.distrust.empty()) return Ruling::kInconclusive;
  if (regret->estimate <= tolerance ||
      modes.automatic.candidate.threads == faster_mode(modes).threads) {
    return Ruling::kRight;
  }
  return regret->low > 1 ? Ruling::kWrong : Ruling::kInconclusive;
}

Decision summarise(std::span<const ModeTrials> processes, Ruling verdict, std::string note) {
  const auto time_of = [&](Trial ModeTrials::*mode) {
    std::vector<Trial> trials;
    for (const ModeTrials& modes : processes) trials.push_back(modes.*mode);
    return typical_value(trials);
  };
  Decision decision;
  decision.always_ns = time_of(&ModeTrials::always);
  decision.auto_ns = time_of(&ModeTrials::automatic);
  decision.never_ns = time_of(&ModeTrials::never);
  decision.threads_used = processes.back().automatic.candidate.threads;
  decision.verdict = verdict;
  decision.note = std::move(note);

  std::vector<Interval> trusted;
  std::vector<Interval> all;
  for (const ModeTrials& modes : processes) {
    all.push_back(paired_ratio(modes.automatic.candidate.values, faster_mode(modes).values));
    if (modes.automatic.distrust.empty() && against_alternative(modes))
      trusted.push_back(all.back());
  }
  // The regret is the ratio of the reported times; the pairs say how sure it is.
  const Interval paired = across_processes(trusted.empty() ? all : trusted);
  const double regret = decision.auto_ns / std::min(decision.always_ns, decision.never_ns);
  decision.regret = {regret, std::min(paired.low, regret), std::max(paired.high, regret)};
  if (!trusted.empty()) {
    decision.success = is_success(decision.always_ns, decision.auto_ns, decision.never_ns);
  }
  return decision;
}

}  // namespace

bool is_clear(const ModeTrials& modes, double tolerance) {
  const auto regret = against_alternative(modes);
  return !regret || regret->high < tolerance || regret->low > tolerance;
}

bool seems_right(const ModeTrials& modes, double tolerance) {
  return read(modes, tolerance) == Ruling::kRight;
}

Ruling with_hysteresis(const std::function<Ruling(double)>& ruling_at, double tolerance,
                       bool was_wrong) {
  const Ruling ruling = ruling_at(tolerance);
  if (!was_wrong || ruling != Ruling::kRight) return ruling;
  return ruling_at(std::sqrt(tolerance)) == Ruling::kRight ? ruling : Ruling::kInconclusive;
}

Tally tally(std::span<const Reading> processes, bool was_wrong) {
  int right = 0;
  int wrong = 0;
  double unclear = 0;
  for (std::size_t count = 0; const auto& [ruling, distrust] : processes) {
    ++count;
    right += ruling == Ruling::kRight ? 1 : 0;
    wrong += ruling == Ruling::kWrong ? 1 : 0;
    if (right > 0 && wrong > 0) return {Ruling::kInconclusive, "fresh processes disagreed", count};
    if (wrong == kProcessesToAgree || right == (was_wrong ? kProcessesToAgree : 1))
      return {ruling, "", count};
    if (ruling != Ruling::kInconclusive) continue;
    unclear += distrust == kBusyMachine || distrust == kCoresInTurns ? kWeightOfBusyProcess : 1;
    if (unclear > (wrong > 0 || was_wrong ? kSpareProcessesForSuspects : kSpareProcesses))
      return {ruling, distrust.empty() ? "the timings were too noisy" : distrust, count};
  }
  return {Ruling::kInconclusive,
          wrong > 0 ? "seemed wrong, not confirmed yet" : "not measured again yet",
          processes.size(), true};
}

DecisionState judge_decision(std::span<const ModeTrials> processes, double tolerance,
                             bool was_wrong) {
  std::vector<Reading> readings;
  for (const ModeTrials& modes : processes) {
    if (!against_alternative(modes)) break;
    readings.push_back(
        {with_hysteresis([&](double limit) { return read(modes, limit); }, tolerance, was_wrong),
         modes.automatic.distrust});
  }
  Tally found = tally(readings, was_wrong);
  if (found.pending && readings.size() < processes.size()) {
    return {summarise(processes.first(readings.size() + 1), Ruling::kInconclusive,
                      "always and never used the same number of threads"),
            false, false};
  }
  const ModeTrials& last = processes[found.processes - 1];
  if (found.verdict == Ruling::kRight &&
      paired_ratio(last.automatic.candidate.values, faster_mode(last).values).low >=
          tolerance * tolerance) {
    found.verdict = Ruling::kInconclusive;
    found.note = "auto took the faster mode's threads, but far more than its time";
  }
  return {summarise(processes.first(found.processes), found.verdict, found.note), found.pending};
}

bool baseline_errs_alike(std::span<const ModeTrials> processes, double tolerance) {
  return std::ranges::any_of(processes, [&](const ModeTrials& modes) {
    const Series& automatic = modes.automatic.baseline;
    const Series& always = modes.always.baseline;
    const Series& never = modes.never.baseline;
    return !automatic.values.empty() && !always.values.empty() && !never.values.empty() &&
           (automatic.threads > 1) == (modes.automatic.candidate.threads > 1) &&
           median(automatic.values) >
               std::sqrt(tolerance) * std::min(median(always.values), median(never.values));
  });
}

bool is_success(double always_ns, double auto_ns, double never_ns) {
  const auto [faster, slower] = std::minmax(always_ns, never_ns);
  return auto_ns <= 1.25 * faster || std::abs(auto_ns - faster) < std::abs(auto_ns - slower);
}

}  // namespace opbench::results
