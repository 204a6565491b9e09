#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/judge/placement.h"
#include "results/store/waivers.h"

namespace opbench::results {

struct Accepted {
  std::string name;
  std::string library;
  std::int64_t run = 0;         // This is its number.
  std::string verdict;          // It is the case's verdict, or "wrong" for its decision.
  std::optional<double> ratio;  // For a decision, this is the regret.
  bool was_timed = true;
  Reach reach = Reach::kNone;
  std::string baseline = {};  // This is the hash of the case's new baseline, if it has moved.
  bool is_dirty = false;      // The build had uncommitted changes.
};

// Accepts what is flagged of the matching cases in the run of a number, or else in the latest run
// of each that is in view. Throws InputError, and records nothing, if nothing is left to accept.
std::vector<Accepted> accept(Database& database, const Statement& statement,
                             std::optional<std::int64_t> number, const Viewpoint& viewpoint = {});

// Accepts what the trailers approve of in the head of a lineage.
void honour_trailers(Database& database, const Lineage& lineage,
                     const std::vector<Trailer>& trailers);

// Mutes the matching cases through `until`, a date in UTC, in place of any earlier mute of the same
// pattern. Returns how many known cases match. Throws InputError if none does, or if the date is
// past and so ends no mute.
std::int64_t mute(Database& database, Statement statement, const std::string& until);

}  // namespace opbench::results
