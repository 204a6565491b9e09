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

// This SQL gives the commit of the baseline of a result that is called `own`. Equal builds may come
// from several commits, so the run that made it the baseline goes first.
inline constexpr const char* kBaselineCommit = R"sql((
  SELECT git_commit FROM run WHERE id = coalesce(
    (SELECT id FROM run WHERE id = own.baseline_run),
    (SELECT min(id) FROM run WHERE build_id = own.baseline_id AND command = 'run'))))sql";

// Replaces the views with the current ones. They hold no data, so they need no migration steps.
void create_views(Database& database);

using OnMigrated = std::function<void(Database&, std::int64_t from_version)>;

// Opens a database and migrates it to the newest version in one transaction that ends with `then`.
// kRead migrates a copy. An absent or empty file throws InputError, except with kWrite.
Database open_migrated(const std::filesystem::path& file, Database::Access access,
                       std::span<const std::string_view> steps = migrations(),
                       const OnMigrated& then = {});

}  // namespace opbench::results
