#include "results/history/timeline.h"

namespace opbench::results {

bool Timeline::end_with(std::int64_t run) {
  const auto last = std::ranges::find(runs, run, &Moment::run);
  if (last == runs.end()) return false;
  runs.erase(last + 1, runs.end());
  return true;
}

void Timeline::keep_last(std::size_t count) {
  runs.erase(runs.begin(), runs.end() - static_cast<std::ptrdiff_t>(std::min(count, runs.size())));
}

}  // namespace opbench::results
