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

// Those that were ever slower, failed or unchecked. An index finds them.
std::vector<KnownCase> cases_with_findings(Database& database);
bool has_had_findings(Database& database, std::int64_t case_id);

}  // namespace opbench::results
