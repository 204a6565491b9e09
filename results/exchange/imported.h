#pragma once

#include <ctime>
#include <filesystem>
#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

// The first limit leaves out pytest-benchmark's rounds, and the second is for those.
inline constexpr std::size_t kMostImportedBytes = 64 << 20;
inline constexpr std::size_t kMostRounds = 100'000'000;
inline constexpr std::size_t kDeepestNesting = 32;

// A Catch2 test that stops early does not name its benchmarks. One case without a time stands for
// them all, and has the first route. The rows that history adds for it have the second.
inline constexpr const char* kWholeTest = "test";
inline constexpr const char* kWithinTest = "in a test";

// This is another tool's file, read as one run. What the file does not say is empty.
struct Imported {
  std::string file = {};             // This is the file's name, without folders.
  std::string library = "imported";  // This names the program that was measured.
  std::string date = {};             // It is in UTC, as ISO 8601.
  std::string commit = {};
  Machine machine = {};
  std::vector<CaseResult> cases = {};      // Each is new, skipped or failed, and has no axes.
  bool is_partial = false;                 // The file was cut short.
  std::vector<std::string> warnings = {};  // They name rows that were not stored as given.
  // It comes from the contents alone, so it is the same however the file was saved, named or moved.
  std::string uuid = {};
  std::string label = {};
  double threshold = Limits().threshold;

  // Stored runs may know a case by its stem, which is its name without parameters or runtime. There
  // is one for each case, or none at all.
  Values stems = {};
  std::string former_uuid = {};  // A run that was stored under the stems has this UUID.
  // A tool that appends has all the file's rows here. The cases are those of its last run.
  std::vector<CaseResult> appended = {};
  std::vector<double> iterations = {};  // Each of Catch2's benchmarks has so many in a sample.
};

// Tells the tool by the contents. An InputError names the file and place.
Imported parse_imported(std::string_view text, const std::string& name);
Imported read_imported(const std::filesystem::path& file);

// Renames the second case of a name "NAME #2", and so on. Returns a warning for each.
Values number_namesakes(std::vector<CaseResult>& cases);

// Gives a run that has no date of its own this one.
void set_date(Imported& imported, const std::string& date);

// Returns a moment as ISO 8601 in UTC.
std::string utc_date(std::time_t moment);

// Converts a date from any form that Google Benchmark has written to ISO 8601 in UTC. A date
// without a zone is taken for UTC. Returns empty text if the text is no date.
std::string normal_date(const std::string& text);

}  // namespace opbench::results
