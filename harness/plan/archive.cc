#include "harness/plan/archive.h"

#include <utility>

#include <fmt/format.h>

#include "harness/system/machine.h"
#include "results/store/builds.h"

namespace opbench::harness {

void archive_build(Database& database, results::Artifact& artifact) {
  const results::Archive archive(database.file());
  // The claim comes first, so that a kill leaves no build in the archive that the database lacks.
  claim_build(database, artifact.build, this_account());
  const std::string hash = archive.add(artifact.file.path);
  if (std::exchange(artifact.build.hash, hash) != hash)
    claim_build(database, artifact.build, this_account());
  artifact.file.path = archive.path(hash);
}

Pairing find_archived(Database& database, const std::string& hash, bool trusts_others) {
  const auto refuse = [&](Gap gap, const std::string& problem) {
    return Pairing{hash, {}, {fmt::format("build {:.8} {}", hash, problem), gap}};
  };
  const results::Archive archive(database.file());
  if (const std::string problem = archive.problem(hash); !problem.empty())
    return refuse(Gap::kArchive, problem);
  const std::string architecture = architecture_of(archive.path(hash));
  if (architecture != architecture_of("/proc/self/exe"))
    return refuse(Gap::kArchitecture, "is for another architecture, " + architecture);
  if (trusts_others || is_own_build(database, hash, this_account()))
    return {hash, BuildFile{archive.path(hash)}};
  return refuse(Gap::kUntrusted,
                "was archived by someone else, and is loaded only with --trust-archive");
}

bool has_orphans(Database& database, const std::string& besides) {
  return std::ranges::any_of(
      results::Archive(database.file()).hashes(),
      [&](const std::string& hash) { return hash != besides && find_build(database, hash) == 0; });
}

}  // namespace opbench::harness
