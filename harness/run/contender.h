#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/run/campaign.h"
#include "harness/worker/worker.h"

namespace opbench::harness {

// A build that is ready to be timed.
struct Contender {
  Description description;
  results::Build build;
  LibraryFile file;
  std::vector<results::Dependency> dependencies;  // As they are now.
};

// Both hash the library and what it loads. The second asks a worker, and so throws InputError if
// the file is no library.
Contender make_contender(const std::filesystem::path& library, Description description);
Contender load_contender(const std::filesystem::path& library, const WorkerOptions& options);

// What a pair cannot see, since both of its builds load it.
struct BlindSpot {
  std::string cause = {};  // Empty, or like "libfoo.so changed since run 3".
  results::Gap gap = results::Gap::kNone;
};

BlindSpot find_changes(const std::vector<results::Dependency>& then, std::int64_t run,
                       const std::vector<results::Dependency>& now);

// A process can hold only one OpenMP runtime, and only one shared library of a name.
Pairing pair_builds(const Contender& base, const Contender& candidate);

// Times some cases in both builds, and stores nothing. It sets the campaign's seed and report, and
// pairs the builds unless the campaign has its own way. The run has no info.
results::Run duel(const Contender& base, const Contender& candidate,
                  const std::vector<Group>& groups, Campaign campaign,
                  const WorkerOptions& options);

}  // namespace opbench::harness
