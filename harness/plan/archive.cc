#include "harness/plan/archive.h"

#include <utility>

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/system/machine.h"
#include "results/store/builds.h"
#include "results/store/manifest.h"

namespace opbench::harness {

void archive_build(Database& database, results::Artifact& artifact) {
  const results::Archive archive(database.file());
  // The claim comes first, so that a kill leaves no build in the archive that the database lacks.
  claim_build(database, artifact.build, this_account());
  const std::string hash = add_build(archive, artifact.file);
  if (std::exchange(artifact.build.hash, hash) != hash)
    claim_build(database, artifact.build, this_account());
}

Pairing find_archived(Database& database, const std::string& hash, bool trusts_others) {
  const auto refuse = [&](Gap gap, const std::string& problem) {
    return Pairing{hash, {}, {fmt::format("build {:.8} {}", hash, problem), gap}};
  };
  const results::Archive archive(database.file());
  if (const std::string problem = archive.problem(hash); !problem.empty())
    return refuse(Gap::kArchive, problem);
  for (const std::string& part : parts_of(archive, hash)) {
    if (const std::string problem = archive.problem(part); !problem.empty())
      return refuse(Gap::kArchive, fmt::format("has a file, {:.8}, that {}", part, problem));
  }
  const BuildFile file = files_of(archive, hash);
  const std::string architecture = ElfFile(file.path).architecture;
  if (!architecture.empty() && architecture != ElfFile("/proc/self/exe").architecture)
    return refuse(Gap::kArchitecture, "is for another architecture, " + architecture);
  if (trusts_others || is_own_build(database, hash, this_account())) return {hash, file};
  return refuse(Gap::kUntrusted,
                "was archived by someone else, and is loaded only with --trust-archive");
}

bool has_orphans(Database& database) {
  const results::Archive archive(database.file());
  const Values held = archive.hashes();
  const std::set<std::string> parts = parts_of_all(archive, held);
  return std::ranges::any_of(held, [&](const std::string& hash) {
    return !parts.contains(hash) && find_build(database, hash) == 0;
  });
}

}  // namespace opbench::harness
