#pragma once

#include <filesystem>

#include "results/site/repository.h"
#include "results/store/sqlite.h"

namespace opbench::results {

struct SiteUpdate {
  std::int64_t runs = 0;
  std::int64_t written = 0;  // These runs were new to the folder, or had changed.
  std::int64_t bytes = 0;
};

// Writes a database's site into a folder, or brings the one there up to date. The old site stays
// whole until the new one is. Throws InputError if that would replace someone else's files.
SiteUpdate write_site(Database& database, const std::filesystem::path& folder,
                      const RepositoryLinks& links);

}  // namespace opbench::results
