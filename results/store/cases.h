#pragma once

#include "results/cases/case.h"
#include "results/store/sqlite.h"

// These functions write and read the table bench_case, which has a column for each axis.
namespace opbench::results {

// Returns the case's row, which it adds if there is none.
std::int64_t store_case(Database& database, const std::string& library, const Case& id);

// Returns the case's row, or 0.
std::int64_t find_case(Database& database, const std::string& library, const std::string& name);

// Returns a library's cases by their rows.
std::map<std::int64_t, Case> read_cases(Database& database, const std::string& library);

// A query selects these columns, and read_case() then reads them.
const std::string& case_columns();
void read_case(Rows& rows, std::string& name, Parameters& params);

struct KnownCase {
  std::int64_t id = 0;
  std::string name;
  std::string library;
};

// A report calls a case "SUBJECT: NAME". If the pattern begins so, this moves that to the library.
void take_library(Database& database, std::string& pattern, std::string& library);

// An empty library stands for all. Throws InputError if no case matches.
std::vector<KnownCase> matching_cases(Database& database, std::string pattern, std::string library);

}  // namespace opbench::results
