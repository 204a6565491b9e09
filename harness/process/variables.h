#pragma once

// opbench instructs the audit and redirect libraries through these environment variables.
namespace opbench::harness {

inline constexpr const char* kParentVariable = "OPBENCH_AUDIT_PARENT";  // It is opbench's process.
inline constexpr const char* kLogVariable = "OPBENCH_AUDIT_LOG";
// The heap moves by these bytes.
inline constexpr const char* kHeapVariable = "OPBENCH_AUDIT_HEAP";
// It has a line with a library's name, then a line with the path to load instead, and so on.
inline constexpr const char* kLibrariesVariable = "OPBENCH_AUDIT_LIBRARIES";
// It has a line for each folder in which to look for a library that is opened once main() has
// begun.
inline constexpr const char* kFoldersVariable = "OPBENCH_AUDIT_FOLDERS";
// The shared libraries move by these bytes.
inline constexpr const char* kGapVariable = "OPBENCH_AUDIT_GAP";
// It is one more than the CPU on which the process starts, or 0 for any.
inline constexpr const char* kCpuVariable = "OPBENCH_AUDIT_CPU";
// It names the file with the table of redirections.
inline constexpr const char* kRedirectionsVariable = "OPBENCH_REDIRECTIONS";

// Every measured process has a socket to opbench, with this number.
inline constexpr int kSocketDescriptor = 3;

}  // namespace opbench::harness
