#include "results/run.h"

#include <fmt/format.h>

namespace opbench::results {

std::string Machine::kind() const {
  if (!name.empty()) return name;
  return fmt::format("{}, {} core{}{}{}{}{}", processor, cores, cores == 1 ? "" : "s",
                     caches.empty() ? "" : ", ", caches, gpu.empty() ? "" : ", ", gpu);
}

bool CaseResult::is_blind() const {
  if (evidence == Evidence::kHistory) return verdict != Verdict::kEnvironment;
  return verdict == Verdict::kInconclusive && !ratio && !baseline.empty();
}

}  // namespace opbench::results
