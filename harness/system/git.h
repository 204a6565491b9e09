#pragma once

#include <filesystem>
#include <string>

namespace opbench::harness {

struct Revision {
  std::string commit;  // Empty outside a checkout.
  bool dirty = false;  // Tracked files differ from the commit.
};

// Of the checkout that a library was built in, or else of the working directory's.
Revision revision_of(const std::filesystem::path& library);

}  // namespace opbench::harness
