#include "harness/run/shelf.h"

#include <utility>

#include <fmt/format.h>

#include "harness/load/shared_object.h"
#include "results/store/builds.h"

namespace opbench::harness {

using results::Gap;

void Shelf::keep(Contender& contender) {
  // The claim comes first, so that a kill leaves no build in the archive that the database lacks.
  claim_build(database_, contender.build, account_);
  const std::string hash = archive_.add(contender.file.path);
  if (std::exchange(contender.build.hash, hash) != hash)
    claim_build(database_, contender.build, account_);
  contender.file.path = archive_.path(hash);
}

Pairing Shelf::fetch(const std::string& hash) {
  const auto refuse = [&](Gap gap, const std::string& problem) {
    return Pairing{
        .hash = hash, .blind_spot = fmt::format("build {:.8} {}", hash, problem), .gap = gap};
  };
  if (const std::string problem = archive_.problem(hash); !problem.empty())
    return refuse(Gap::kArchive, problem);
  const std::string architecture = architecture_of(archive_.path(hash));
  if (architecture != architecture_of("/proc/self/exe")) {
    return refuse(Gap::kArchitecture, "is for another architecture, " + architecture);
  }
  if (!trusting_ && !is_own_build(database_, hash, account_)) {
    return refuse(Gap::kUntrusted,
                  "was archived by someone else, and is loaded only with --trust-archive");
  }
  return {.hash = hash, .file = LibraryFile{archive_.path(hash), true}};
}

}  // namespace opbench::harness
