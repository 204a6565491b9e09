#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "results/store/sqlite.h"

namespace opbench::results {

// Step i takes a database from version i to version i + 1. A released step never changes.
std::span<const std::string_view> migrations();

// Throws InputError unless the file is absent, empty and without an archive, or ours and not from a
// newer release. It changes nothing.
void check_database(const std::filesystem::path& file);

// Opens a database and brings it to the newest version, all steps or none. With kRead, that is done
// to a copy. Except with kWrite, a file that is absent or empty is an InputError.
Database open_database(const std::filesystem::path& file, Database::Access access,
                       std::span<const std::string_view> steps = migrations());

}  // namespace opbench::results
