#include "results/report/fixes.h"

#include <set>

#include <fmt/format.h>

#include "results/judge/summary.h"
#include "results/judge/waivers.h"
#include "results/report/units.h"

namespace opbench::results {

Fixes::Fixes(const Run& run, Invocation invocation)
    : info_(run.info), invocation_(std::move(invocation)) {
  const Summary summary = summarise(run);
  std::set<Gap> gaps;
  for (const CaseResult& result : run.cases) {
    gaps.insert(result.gap);
    if (result.verdict == Verdict::kNew && !info_.compared && !info_.is_imported())
      with_new_cases_.insert(result.library);
  }
  gaps.erase(Gap::kNone);
  has_findings_ = summary.count(Verdict::kSlower) + summary.wrong_decisions > 0 || run.is_excerpt ||
                  gaps.size() > 1;
}

// A comparison has no baseline to move, so only a trailer can approve anything there.
std::string Fixes::or_accept(const char* fix, const CaseResult& result) const {
  if (info_.compared) {
    if (!reads_trailers(info_) || !can_be_approved(result)) return fix;
    return fmt::format("{}, or approve it with the commit trailer `Opbench-Accept: {}`", fix,
                       full_name(result));
  }
  return fmt::format("{}, or accept it: {} accept {} --run {} --reason WHY{}{}", fix,
                     shell_word(invocation_.program), shell_word(has_findings_ ? result.name : "*"),
                     info_.number, result.library.empty() ? "" : option("name", result.library),
                     invocation_.database.empty() ? "" : option("db", invocation_.database));
}

std::string Fixes::of(const CaseResult& result) const {
  switch (result.gap) {
    case Gap::kArchive:
      return or_accept("restore the archive", result);
    case Gap::kUntrusted:
      return or_accept("add --trust-archive if you trust them", result);
    case Gap::kArchitecture:
      return or_accept("run on that architecture", result);
    case Gap::kBaseline:
      return or_accept("run again once the baseline can", result);
    case Gap::kDependency:
    case Gap::kSystem:
      return info_.compared ? "give each side its own copy, beside its file"
                            : or_accept("undo that change", result);
    case Gap::kData:
    case Gap::kDrift:
    case Gap::kOutput:
      return or_accept("undo that change", result);
    case Gap::kUnwatched:
      return "run on Linux 5.7 or later, outside any sandbox that forbids seccomp, or add "
             "--no-strict";
    case Gap::kVanished:
      return or_accept(with_new_cases_.contains(result.library)
                           ? "bring the case back, join it to a new one with `opbench rename`"
                           : "bring the case back",
                       result);
    case Gap::kSkip:
      return or_accept("make the case run here again", result);
    case Gap::kBudget:
      return "raise --budget, or wait for the next run, which starts with what waited longest";
    case Gap::kHistory:
      return "run again on the database that has the baselines";
    case Gap::kNoise:
      return "run again on a quieter machine";
    case Gap::kShift:
      return or_accept("undo what slowed it", result);
    case Gap::kLeap:
      return or_accept("measure again and `opbench import` the file", result);
    case Gap::kNone:
      break;
  }
  return "";
}

std::string Fixes::describe(const CaseResult& result) const {
  return fmt::format("{}. To fix it, {}", result.note, of(result));
}

}  // namespace opbench::results
