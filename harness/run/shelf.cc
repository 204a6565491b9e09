#include "harness/run/shelf.h"

#include <fmt/format.h>

#include "harness/load/shared_object.h"
#include "results/store/builds.h"

namespace opbench::harness {

void Shelf::keep(Contender& contender) {
  contender.build.hash = archive_.add(contender.file.path);
  contender.file.path = archive_.path(contender.build.hash);
  claim_build(database_, contender.build, account_);
}

Pairing Shelf::fetch(const std::string& hash) {
  const auto refuse = [&](const std::string& problem, bool hopeless = false) {
    return Pairing{.hash = hash,
                   .blind_spot = fmt::format("build {:.8} {}", hash, problem),
                   .hopeless = hopeless};
  };
  if (const std::string problem = archive_.problem(hash); !problem.empty()) return refuse(problem);
  const std::string architecture = architecture_of(archive_.path(hash));
  if (architecture != architecture_of("/proc/self/exe")) {
    return refuse("is for another architecture, " + architecture, true);
  }
  if (!trusting_ && !is_own_build(database_, hash, account_)) {
    return refuse("was archived by someone else, and is loaded only with --trust-archive");
  }
  return {.hash = hash, .file = LibraryFile{archive_.path(hash), true}};
}

}  // namespace opbench::harness
