#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>

#include "results/store/sqlite.h"

namespace opbench::results {

// Step i takes a database from version i to version i + 1. A released step never changes.
std::span<const std::string_view> migrations();

// Throws InputError unless the file is absent, or is empty and has no archive, or is an opbench
// database that this release can read. It changes nothing.
void check_database(const std::filesystem::path& file);

// Replaces the views with the current ones. They hold no data, so they need no migration steps.
void create_views(Database& database);

using OnMigrated = std::function<void(Database&, std::int64_t from_version)>;

// Opens a database and migrates it to the newest version in one transaction that ends with `then`.
// kRead migrates a copy. An absent or empty file throws InputError, except with kWrite.
Database open_migrated(const std::filesystem::path& file, Database::Access access,
                       std::span<const std::string_view> steps = migrations(),
                       const OnMigrated& then = {});

}  // namespace opbench::results
