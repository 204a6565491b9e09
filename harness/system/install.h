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

// Two builds of the same kernels. In the second, "poly+5" does 5% more work.
inline std::filesystem::path control_library(bool slower) {
  return builtin_library().replace_filename(slower ? "libopbench_control_slower.so"
                                                   : "libopbench_control.so");
}

inline std::filesystem::path suites_folder() {
  return this_program().parent_path().parent_path() / "share/opbench/suites";
}

}  // namespace opbench::harness
