#pragma once

#include "harness/names.h"

// A run that dies before its first commit, as on a full disk, leaves the database as the last night
// left it. So it first puts an empty file into the archive, which takes no space, and removes that
// once the database knows of the run.
namespace opbench::harness {

void begin_attempt(const std::filesystem::path& database, const std::string& library);
// It also ends those under names that have no run, such as a new name that was refused.
void end_attempt(Database& database, const std::string& library);

// Throws if the library's latest run has stored nothing. An empty name stands for all.
void check_attempts(Database& database, const std::string& library);

}  // namespace opbench::harness
