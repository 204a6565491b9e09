#pragma once

#include <functional>

#include "results/run.h"

// These types give stored rows to the judge. An id or a run is a row's number, or 0 for none.
namespace opbench::results {

// Times can be compared across runs only under equal conditions.
struct Conditions {
  std::int64_t machine_id = 0;
  std::string isa = {};
  std::string openmp_settings = {};

  bool operator==(const Conditions&) const = default;
};

// An entry is one case in one run. Its conditions and build are its shard's, if the run has shards.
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

// An acceptance is one use of `accept` on one case.
struct Acceptance {
  Waiver waiver;
  std::string verdict = {};  // It is the case's verdict, or "wrong" for its decision.
  int threads = 0;
  std::int64_t latest_run = 0;  // The database had no later run at that time.
  Entry entry = {};             // Only its run, date, build, baseline and inputs are read.
};

// A case's entries are read on demand, from the latest by date back.
struct History {
  std::function<const Entry*(std::size_t index)> at;  // It returns null past the oldest.
  std::vector<Acceptance> acceptances = {};           // The latest comes first.
  bool was_ever_flagged = true;
  bool was_ever_wrong = true;
};

struct RunHeading {
  std::int64_t number = 0;
  std::string command;
  std::string library;
  std::string machine;
  double day = 0;  // It counts days, with their fractions.
};

// The reach says on which machines a build becomes a case's baseline.
enum class Reach { kNone, kThisKindOfMachine, kEveryMachine };

// A move is a build's claim to be a case's baseline.
struct Move {
  std::int64_t case_id = 0;
  std::int64_t machine_id = 0;  // The build was measured on this machine.
  std::int64_t build_id = 0;
  std::int64_t run = 0;
  std::string cause = {};  // It is "new", "faster" or "accepted".
  Reach reach = Reach::kNone;
  // The build was judged against this baseline, or 0 for none. It is absent for `accept`.
  std::optional<std::int64_t> replaces = {};
  std::int64_t id = 0;  // A later move has a greater id.
  // One build is another baseline with other inputs. These name lists, where they are known.
  std::string inputs = {};
  std::string replaced_inputs = {};
  double time_ns = 0;  // The case took this long in the move's run.
};

}  // namespace opbench::results
