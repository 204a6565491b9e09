#include "harness/system/git.h"

#include "harness/process/subprocess.h"

namespace opbench::harness {

Revision revision_of(const std::filesystem::path& library) {
  for (const std::string& folder :
       {(std::filesystem::current_path() / library).parent_path().string(), std::string(".")}) {
    const auto commit = output_of({"git", "-C", folder, "rev-parse", "--verify", "HEAD"});
    if (!commit) continue;
    const auto changes = output_of({"git", "-C", folder, "--no-optional-locks", "status",
                                    "--porcelain", "--untracked-files=no"});
    return {*commit, !changes.value_or("").empty()};
  }
  return {};
}

}  // namespace opbench::harness
