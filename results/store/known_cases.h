#pragma once

#include <string>
#include <vector>

#include "results/store/sqlite.h"

namespace opbench::results {

struct KnownCase {
  std::int64_t id = 0;
  std::string name;
  std::string library;
};

// Of one library, or with none named, of all. Throws InputError if none matches.
std::vector<KnownCase> matching_cases(Database& database, const std::string& pattern,
                                      const std::string& library);

}  // namespace opbench::results
