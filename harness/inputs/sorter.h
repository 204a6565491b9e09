#pragma once

#include "harness/subjects/subject.h"

namespace opbench::harness {

// A baseline's own output lies beside the candidate's, and its name ends like this.
inline constexpr std::string_view kBaselineSuffix = ".opbench-baseline";

// This is what one build of a case was seen to use.
struct Sighting {
  results::UsedFiles files = {};
  results::Outputs caches = {};  // Of its outputs, it reads these as an earlier process left them.
  Values refused = {};           // It tried to change these protected files.
  bool has_late_files = false;   // A later case in the same process might not open them again.
  Outcome outcome = {};
};

// A sorter tells code from data, and both from the files that change by themselves.
class Sorter {
 public:
  // `outputs` are those of earlier runs.
  Sorter(const Subject& subject, results::Outputs outputs);

  // The processes had these redirections.
  Sighting sort(const FileUses& usage, const results::Redirections& redirections);

  // Returns empty text if there is no such file to read. A file is hashed again only if it changes.
  std::string hash_of(const std::string& path);

  // Returns where the interpreters that were seen would keep a module's bytecode.
  Values bytecode_of(const std::filesystem::path& source) const;

 private:
  bool is_output(const std::string& path, const FileUse& use);

  std::int64_t opened_ns_;
  results::Outputs outputs_;
  std::map<std::string, std::pair<std::array<std::int64_t, 3>, std::string>> hashes_;
  std::set<std::string> bytecode_endings_;
};

}  // namespace opbench::harness
