#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/judge/coverage.h"
#include "results/store/sqlite.h"

// What cases are measured against, and what has been seen of them since.
namespace opbench::results {

struct Baseline {
  Axes axes;
  Build build;
  std::int64_t run = 0;  // In which it became the baseline.
  std::int64_t case_id = 0;
};

// The baselines in force for a library on a kind of machine, by case name.
std::map<std::string, Baseline> read_baselines(Database& database, const std::string& library,
                                               const Machine& machine);

// A build's claim to be a case's baseline. Its numbers are those of rows.
struct Move {
  std::int64_t case_id = 0;
  std::int64_t machine_id = 0;  // Where the build was measured.
  std::int64_t build_id = 0;
  std::int64_t run = 0;
  std::string cause;  // "new", "faster" or "accepted"
  Reach reach = Reach::kNone;
  // The baseline that the build was judged against, or 0 for none. `accept` leaves it open.
  std::optional<std::int64_t> replaces = {};
};

// The only way in which a build becomes a baseline: `run`, `accept` and `merge` all come here. A
// move that was decided against another baseline than the one in force is ignored.
void move_baseline(Database& database, const Move& move);

// Takes back a run's speed-ups that its results no longer show, as when a shard ran twice.
void revoke_speedups(Database& database, std::int64_t run);

struct PastTiming {
  std::int64_t run = 0;
  double ns = 0;
  int threads = 1;
};

struct Past {
  // Newest first: the baseline's own run, and later ones that a pair found as fast. Those that
  // history judged are left out, or it would learn only what it had let through.
  std::vector<PastTiming> timings = {};
};

// From the runs that were like `tonight`: its kind of machine, instruction set and OpenMP settings.
Past read_past(Database& database, const Baseline& baseline, const RunInfo& tonight);

}  // namespace opbench::results
