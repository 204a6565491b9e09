#pragma once

#include <filesystem>
#include <vector>

#include "results/run.h"
#include "results/store/absorb.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// Throws InputError unless each file is a database, and all shards with the same label are parts of
// one run. The target's shards count too. It changes nothing.
void check_merge(const std::filesystem::path& target,
                 const std::vector<std::filesystem::path>& sources);

struct Merged {
  RunInfo info;
  std::int64_t cases = 0;
  // This many cases were not compared with the baselines here, because their shard lacked them.
  std::int64_t uncompared = 0;
};

// Absorbs the sources, and makes one run of the shards of each label and library. A shard that was
// run twice counts once: the finished one, or else the later. Returns the runs that the sources
// have shards of, and any others that are new. It needs the WriterLock.
std::vector<Merged> join_shards(Database& database,
                                const std::vector<std::filesystem::path>& sources,
                                const OnAbsorbed& then);

// Returns whether the label is that of a merged run with all its shards.
bool is_label_taken(Database& database, const std::string& library, const std::string& label);

}  // namespace opbench::results
