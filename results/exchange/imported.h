#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

inline constexpr std::size_t kMostImportedBytes = 64 << 20;
inline constexpr std::size_t kDeepestNesting = 32;

struct ImportedCase {
  CaseResult result;  // New, skipped or failed; without axes.
  std::map<std::string, double> counters = {};
};

// Another tool's file, as one run. What the file does not say is empty.
struct Imported {
  std::string file = {};             // Its name alone.
  std::string library = "imported";  // The name of the program that it measured.
  std::string date = {};             // UTC, ISO 8601.
  std::string commit = {};
  Machine machine = {};
  std::vector<ImportedCase> cases = {};
  bool is_partial = false;                 // The file was cut short.
  std::vector<std::string> warnings = {};  // Of rows that are not stored just as the file has them.
  // From the results alone, so that it is the same however the file was saved, named or moved.
  std::string uuid = {};
  std::string label = {};
  double threshold = Limits().threshold;
};

// Google Benchmark's JSON or CSV, or nvbench's JSON. Throws InputError with the name and position.
Imported parse_imported(std::string_view text, const std::string& name);
Imported read_imported(const std::filesystem::path& file);

// From any form that Google Benchmark has written. One without a zone is taken for UTC. Empty if it
// is no date.
std::string normal_date(const std::string& text);

}  // namespace opbench::results
