#pragma once

#include <filesystem>

#include "harness/names.h"

namespace opbench::harness {

inline constexpr const char* kProjectFile = "opbench.toml";

// This is one [[subject]] block. Its paths are relative to the project's root.
struct ProjectSubject {
  std::filesystem::path file;
  SubjectOptions options;
  std::string suite = {};
};

// Returns the nearest folder with a project file, from the working directory up to the top of its
// checkout, or an empty path.
std::filesystem::path find_project();

// Both throw InputError, which names the line.
std::vector<ProjectSubject> parse_project(std::string_view text, const std::string& name);
std::vector<ProjectSubject> read_project(const std::filesystem::path& root);

}  // namespace opbench::harness
