#pragma once

#include "harness/inputs/version.h"
#include "harness/process/mirror.h"

namespace opbench::harness {

// This is a version as far as it could be put in place.
struct Replayed {
  results::Reference reference = {};  // It has today's paths too.
  results::Redirections redirections = {};
  std::set<std::string> gone = {};

  // Returns what the build must not have used, or else should have.
  results::BlindSpot check(const Sighting& seen) const {
    return compare_inputs(reference, seen.files.inputs, gone);
  }
};

// A replay holds the copies that one side of the pairs gets in place of today's files. They go when
// it does.
class Replay {
 public:
  explicit Replay(Sorter& sorter) : sorter_(sorter) {}
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;
  ~Replay();

  // `today` is what the candidate uses.
  Replayed put_in_place(const Version& version, const results::UsedFiles& today);

  // Gives the version an output of its own for each. With `copies_all`, a cache starts as a copy.
  void separate(const results::Outputs& outputs, bool copies_all, Replayed& replayed);

 private:
  Sorter& sorter_;
  std::map<std::int64_t, Mirror> mirrors_;  // The keys are runs.
  std::set<std::string> outputs_;
};

}  // namespace opbench::harness
