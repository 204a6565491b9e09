#pragma once

#include <filesystem>

// The files that come with the program. They are found from its own place, so that an install works
// from any prefix. The build folder is laid out in the same way.
namespace opbench::harness {

inline std::filesystem::path this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

inline std::filesystem::path builtin_library() {
  return this_program().parent_path().parent_path() / "lib/opbench/libopbench_builtin.so";
}

inline std::filesystem::path suites_folder() {
  return this_program().parent_path().parent_path() / "share/opbench/suites";
}

}  // namespace opbench::harness
