#pragma once

#include <filesystem>
#include <string>

namespace opbench::harness {

struct Revision {
  std::string commit;  // It is empty outside a checkout.
  bool dirty = false;  // Tracked files differ from the commit.
};

// Returns the revision of the checkout around a library, or else around the working directory.
Revision revision_of(const std::filesystem::path& library);

}  // namespace opbench::harness
