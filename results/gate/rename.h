#pragma once

#include "results/store/sqlite.h"

namespace opbench::results {

struct Joined {
  std::string library;
  std::string former;
  std::string name;
};

// Says for every branch that a case, or each whose name begins with `former` and a slash, goes on
// under `name`. An empty library stands for all. Throws InputError if no such pair is known.
std::vector<Joined> rename_cases(Database& database, std::string former, std::string name,
                                 std::string library);

}  // namespace opbench::results
