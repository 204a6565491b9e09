#include "harness/plan/archive.h"

#include <utility>

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/system/machine.h"
#include "results/report/units.h"
#include "results/store/builds.h"
#include "results/store/folder.h"
#include "results/store/manifest.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

constexpr double kLargeArchiveBytes = 50 << 20;

// A package counts in full, though the archive may have some of its files.
void announce_size(const results::Archive& archive, const std::vector<Dependency>& entries,
                   const Say& say) {
  double all = 0;
  std::pair<double, std::string> largest;
  for (const Dependency& entry : entries) {
    if (exists(archive.path(entry.hash))) continue;
    double bytes =
        fs::is_directory(entry.path) ? 0 : static_cast<double>(fs::file_size(entry.path));
    for (const results::FolderFile& file : results::files_in(entry.path))
      bytes += static_cast<double>(file_size(file.path));
    all += bytes;
    largest = std::max(largest, {bytes, entry.name});
  }
  if (all < kLargeArchiveBytes) return;
  say(fmt::format("archiving up to {} in {}, of which {} has {}; each file is kept only once",
                  results::format_bytes(all), fs::proximate(archive.folder()).string(),
                  largest.second, results::format_bytes(largest.first)));
}

}  // namespace

void archive_inputs(Database& database, const results::Inputs& inputs, const Say& say) {
  const results::Archive archive = results::Archive(database.file()).inputs();
  std::vector<Dependency> files;
  for (const auto& [path, kind, hash] : inputs)
    files.push_back({fs::path(path).filename(), path, hash});
  announce_size(archive, files, say);
  for (const Dependency& file : files) add_entry(archive, file.path, file.hash);
}

void complete_build(BuildFile& file, const std::vector<Dependency>& dependencies,
                    const std::vector<Dependency>& today) {
  for (const Dependency& then : dependencies) {
    const auto own = std::ranges::find(file.libraries, then.name, &Dependency::name);
    const Dependency* now = find_named(today, then.name);
    if (own != file.libraries.end()) {
      own->origin = then.path;
    } else if (now != nullptr && now->hash == then.hash) {
      file.libraries.push_back(*now);
    }
  }
}

void archive_build(Database& database, results::Artifact& artifact, const Say& say) {
  const results::Archive archive(database.file());
  std::vector<Dependency> entries = artifact.file.libraries;
  entries.push_back({artifact.build.library, artifact.file.path, artifact.build.hash});
  announce_size(archive, entries, say);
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
