#pragma once

#include <functional>

#include "results/run.h"

// These types give stored rows to the judge. An id or a run is that of a row, or 0 for none.
namespace opbench::results {

// Times can be compared across runs only under equal conditions.
struct Conditions {
  std::int64_t machine_id = 0;
  std::string isa = {};
  std::string openmp_settings = {};

  bool operator==(const Conditions&) const = default;
};

// An entry is one case in one run, as it was measured. Its conditions and build are its shard's, if
// the run has shards.
struct Entry {
  std::int64_t case_id = 0;
  std::int64_t run = 0;
  std::string started = {};
  std::string command = {};
  bool is_finished = false;
  Conditions conditions = {};
  std::int64_t build_id = 0;  // An imported run has no build.
  std::int64_t baseline_id = 0;
  CaseResult result = {};  // Its name, parameters, baseline, route and bytes are not read.
  std::optional<Decision> decision = {};
  int timing = kTiming;
  double yardstick_ns = 0;
  std::string inputs = {};  // This names the list of its inputs, if it was watched.
};

// An acceptance is one use of `accept`, or of a trailer, on one case.
struct Acceptance {
  Waiver waiver;
  std::string verdict = {};     // It is the case's verdict, or "wrong" for its decision.
  Decision decision = {};       // Only its threads and regions are read.
  std::int64_t latest_run = 0;  // The database had no later run at that time.
  bool is_by_trailer = false;
  Entry entry = {};  // Only its run, build, baseline and inputs are read.
};

// A finding is known by its case, its kind and the run that opened it. This says what one run made
// of it.
struct FindingState {
  enum class Kind { kSlower, kWrong };
  // A run carries a finding that it could neither measure again nor show to be fixed.
  enum class State { kMeasured, kCarried, kFixed };

  std::int64_t run = 0;
  Kind kind = Kind::kSlower;
  std::int64_t opened = 0;
  State state = State::kMeasured;
  std::int64_t measured = 0;  // This run was the last to measure it.
};

constexpr std::array<std::string_view, 2> names_of(FindingState::Kind /*any*/) {
  return {"slower", "wrong"};
}
constexpr std::array<std::string_view, 3> names_of(FindingState::State /*any*/) {
  return {"measured", "carried", "mended"};
}

// A history is what the runs of one lineage know of a case. Each list has the latest first.
struct History {
  // Entries are read on demand. This returns null past the oldest.
  std::function<const Entry*(std::size_t index)> at;
  std::function<Entry(std::int64_t run)> in_run = {};
  std::vector<Acceptance> acceptances = {};
  std::vector<FindingState> findings = {};
  bool was_ever_flagged = true;
  bool was_ever_wrong = true;
};

// This describes one part of a run.
struct RunHeading {
  std::int64_t id = 0;
  std::int64_t number = 0;
  std::string command = {};
  std::string library = {};
  std::string machine = {};
  double day = 0;  // It counts days, with their fractions.
  std::string label = {};
  std::string compiler = {};
  std::string build = {};  // This is the build's hash.
  std::string commit = {};
  std::optional<std::string> branch = {};  // It is absent as in RunInfo.
  std::string place = {};                  // See judge/ancestry.h.
};

// The reach says on which machines a build becomes a case's baseline.
enum class Reach { kNone, kThisKindOfMachine, kEveryMachine };

// A move is a build's claim to be a case's baseline. It holds for the descendants of its run.
struct Move {
  std::int64_t case_id = 0;
  std::int64_t machine_id = 0;  // The build was measured on this machine.
  std::int64_t build_id = 0;
  std::int64_t run = 0;
  std::string cause = {};  // It is "new", "faster", "accepted" or "compiler".
  Reach reach = Reach::kNone;
  // The build was judged against this baseline, or 0 for none. It is absent for `accept`.
  std::optional<std::int64_t> replaces = {};
  std::int64_t id = 0;  // A later move has a greater id.
  // One build is another baseline with other inputs. These name lists, where they are known.
  std::string inputs = {};
  std::string replaced_inputs = {};
  double value = 0;  // The case measured this in the move's run.
  double ratio = 0;  // This is to the baseline that it replaces, or 0 if there is none.
  bool is_count = false;
};

}  // namespace opbench::results
