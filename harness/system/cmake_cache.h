#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace opbench::harness {

struct CacheEntry {
  std::string type;
  std::string value;
  std::string help = {};

  // Switches and texts are settings. Paths are mostly what CMake has found.
  bool is_setting() const { return type == "BOOL" || type == "STRING"; }
};

using CMakeCache = std::map<std::string, CacheEntry>;

// This tells what the user chose for a build folder from what its project chose.
struct CMakeChoices {
  CMakeCache given;     // These are known to come from the command line.
  CMakeCache defaults;  // The project gives these values where nothing is chosen.
  CMakeCache chosen;    // With these, which include the given ones, it makes the user's cache.
};

// A folder without a CMakeCache.txt has an empty cache.
CMakeCache read_cmake_cache(const std::filesystem::path& folder);

// Returns empty text if there is no such entry.
std::string value_in(const CMakeCache& cache, const std::string& name);

// Returns the nearest folder around the file that has a cache, or else an empty path.
std::filesystem::path cmake_folder_of(const std::filesystem::path& file);

}  // namespace opbench::harness
