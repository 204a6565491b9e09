#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// This says how a turn is to be taken. All runners of a round get the same.
struct Turn {
  bool is_probe = true;  // The first turn only shows how long the case takes, and on what threads.
  bool has_threads = false;
  double probe_seconds = 0;  // The slowest runner's first turn took this long.
  unsigned heap_offset = 0;
  bool wants_new_memory = false;  // A runner that can afford it starts afresh for this turn.
  bool is_recheck = false;
  int cpu = 0;  // A runner without threads is pinned to this CPU.
};

// A runner is one build of one benchmark. A turn's outcome has one sample, as its candidate's.
using Runner = std::function<Outcome(const Turn&)>;

inline bool is_timed(const Outcome& outcome) { return outcome.status == Outcome::Status::kTimed; }

inline results::Interval ratio_of(const Outcome& over, const Outcome& under) {
  return results::paired_ratio(over.trial.candidate.values, under.trial.candidate.values);
}

// Heap blocks lie 16 bytes apart, and only their place within a page outlasts a process.
inline unsigned heap_offset_from(std::uint64_t random) {
  return static_cast<unsigned>(random % 256) * 16;
}

// Gives each runner a turn in every round, in random order, until `is_clear` or the effort is
// spent. Returns each runner's samples. If a runner fails or skips, its outcome says so and all
// stop.
std::vector<Outcome> take_turns(const std::vector<Runner>& runners, const Effort& effort,
                                const std::function<bool(const std::vector<Outcome>&)>& is_clear);

}  // namespace opbench::harness
