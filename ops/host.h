#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>

// This describes the processor as Linux reports it.
namespace opbench::ops {

struct Host {
  std::string processor;          // The name leaves out the clock speed.
  std::string caches;             // An example is "L1 32K L2 512K L3 32768K".
  std::int64_t level2_bytes = 0;  // It is 0 if the system does not say.
};

// `root` is where /proc and /sys are found.
Host read_host(const std::filesystem::path& root = "/");

// These read the files under /proc and /sys. What is absent reads as empty.
std::string read_word(const std::filesystem::path& file);
std::set<std::filesystem::path> entries_of(const std::filesystem::path& folder);
// Returns the first value of each key in a file of "key: value" lines.
std::map<std::string, std::string> read_fields(const std::filesystem::path& file);

}  // namespace opbench::ops
