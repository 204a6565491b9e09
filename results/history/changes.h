#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "results/history/shared_noise.h"

namespace opbench::results {

enum class Cause { kCode, kEnvironment, kUnknown };

constexpr std::array<std::string_view, 3> names_of(Cause /*any*/) {
  return {"code", "environment", "unknown"};
}

// A change is a lasting move to a new level. Its runs are indices into a timeline's runs.
struct Change {
  std::size_t before = 0;  // This is the last run at the old level.
  std::size_t first = 0;   // This is the first run at the new level.
  double ratio = 1;
  Cause cause = Cause::kUnknown;
  Evidence evidence = Evidence::kHistory;
};

struct CaseChanges {
  double level_ns = 0;  // This is the median of the latest times.
  std::vector<Change> changes = {};
};

// A ChangeFinder finds the changes in a timeline. The timeline must outlive it.
class ChangeFinder {
 public:
  explicit ChangeFinder(const Timeline& timeline);

  // Returns the changes of whole runs. These are not listed among any case's own changes.
  const std::vector<Change>& shifts() const { return shifts_; }

  // Returns the changes that pairs confirmed, and the steps in the times that those do not explain.
  CaseChanges changes_of(const Track& track) const;

 private:
  Cause cause_of(const Track& track, const Change& change) const;

  const Timeline& timeline_;
  Sensitivity sensitivity_;
  SharedNoise shared_noise_;
  std::vector<Change> shifts_;
};

}  // namespace opbench::results
