#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "results/history/course.h"

namespace opbench::results {

enum class Cause { kCode, kEnvironment, kUnknown };

constexpr std::array<std::string_view, 3> names_of(Cause /*any*/) {
  return {"code", "environment", "unknown"};
}

// A lasting change. Its runs are indices into a timeline's.
struct Change {
  std::size_t before = 0;  // The last at the old level,
  std::size_t first = 0;   // and the first at the new.
  double ratio = 1;
  Cause cause = Cause::kUnknown;
  Evidence evidence = Evidence::kHistory;
};

struct Story {
  double level_ns = 0;  // Of late.
  std::vector<Change> changes = {};
};

// Finds the changes of a timeline, which must outlive it.
class Historian {
 public:
  explicit Historian(const Timeline& timeline);

  // Of whole runs. They are in no case's story.
  const std::vector<Change>& shifts() const { return shifts_; }

  // What pairs confirmed, and the steps in the times that those do not account for.
  Story story_of(const Track& track) const;

 private:
  Cause cause_of(const Track& track, const Change& change) const;

  const Timeline& timeline_;
  Sensitivity sensitivity_;
  Weather weather_;
  std::vector<Change> shifts_;
};

}  // namespace opbench::results
