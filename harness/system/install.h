#pragma once

#include <filesystem>

// These functions find the files that come with the program, relative to the program itself. An
// install therefore works from any prefix. The build folder has the same layout.
namespace opbench::harness {

inline std::filesystem::path this_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

inline std::filesystem::path builtin_library() {
  return this_program().parent_path().parent_path() / "lib/opbench/libopbench_builtin.so";
}

// The controls are two builds of the same kernels. In the slower one, "poly+5" does 5% more work.
inline std::filesystem::path control_library(bool slower) {
  return builtin_library().replace_filename(slower ? "libopbench_control_slower.so"
                                                   : "libopbench_control.so");
}

inline std::filesystem::path audit_library() {
  return builtin_library().replace_filename("libopbench_audit.so");
}

inline std::filesystem::path redirect_library() {
  return builtin_library().replace_filename("libopbench_redirect.so");
}

inline std::filesystem::path probe_library() {
  return builtin_library().replace_filename("libopbench_probe.so");
}

inline std::filesystem::path regions_library() {
  return builtin_library().replace_filename("libopbench_regions.so");
}

inline std::filesystem::path catch2_library() {
  return builtin_library().replace_filename("libopbench_catch2.so");
}

inline std::filesystem::path peak_program() {
  return builtin_library().replace_filename("opbench_peak");
}

// This folder holds the package `opbench`, which runs scripts.
inline std::filesystem::path python_folder() {
  return this_program().parent_path().parent_path() / "share/opbench/python";
}

inline std::filesystem::path suites_folder() {
  return this_program().parent_path().parent_path() / "share/opbench/suites";
}

}  // namespace opbench::harness
