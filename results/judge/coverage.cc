#include "results/judge/coverage.h"

namespace opbench::results {

Coverage coverage_of(Verdict verdict, Gap gap) {
  if (verdict == Verdict::kFailed) return Coverage::kFailed;
  if (gap == Gap::kSystem) return Coverage::kCompared;
  if (gap == Gap::kNoise) return Coverage::kInconclusive;
  if (gap != Gap::kNone) return Coverage::kUnchecked;
  if (verdict == Verdict::kNew) return Coverage::kNew;
  if (verdict == Verdict::kSkipped) return Coverage::kSkipped;
  return verdict == Verdict::kInconclusive ? Coverage::kInconclusive : Coverage::kCompared;
}

bool shows_fixed(const CaseResult& result, Evidence found_by) {
  if (result.evidence == Evidence::kCode) return false;
  const bool is_good = result.verdict == Verdict::kSame || result.verdict == Verdict::kFaster ||
                       result.verdict == Verdict::kEnvironment ||
                       result.verdict == Verdict::kLayout;
  switch (result.gap) {
    case Gap::kNone:
    case Gap::kDependency:
    case Gap::kData:
    case Gap::kUnwatched:
      return is_good;
    case Gap::kSystem:
      // The pair found nothing, whatever history made of the rest.
      return is_good || found_by != Evidence::kHistory;
    case Gap::kArchive:
    case Gap::kUntrusted:
    case Gap::kArchitecture:
      return is_good && found_by == Evidence::kHistory;
    default:
      return false;
  }
}

bool is_silent(const CaseResult& result) {
  return result.evidence == Evidence::kCode || result.gap == Gap::kBudget ||
         result.gap == Gap::kHistory ||
         (result.gap == Gap::kNone && result.verdict == Verdict::kInconclusive);
}

}  // namespace opbench::results
