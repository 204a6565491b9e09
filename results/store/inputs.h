#pragma once

#include "results/input.h"
#include "results/store/sqlite.h"

namespace opbench::results {

// Returns the name of the list of inputs, which follows from its contents.
std::string store_files(Database& database, const std::string& library, const UsedFiles& files);

Inputs read_inputs(Database& database, const std::string& list);
Outputs read_outputs(Database& database, const std::string& library);

// Returns the name of the list of each case that was watched in the run, by the case's name.
std::map<std::string, std::string> read_input_lists(Database& database, std::int64_t run);

// Returns whether the account made the run, or the run predates the recording of accounts.
bool is_own_run(Database& database, std::int64_t run, const std::string& account);

}  // namespace opbench::results
