#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace opbench::harness {

// Returns whether a path, which is relative to the root, leads through a folder of others' code.
bool is_third_party(const std::filesystem::path& path);

// Returns the project's own files, relative to the root. That leaves out submodules, vendored code,
// environments, build folders, and what git ignores.
std::set<std::filesystem::path> own_files(const std::filesystem::path& root);

}  // namespace opbench::harness
