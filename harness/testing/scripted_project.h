#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "harness/run/locked_database.h"
#include "harness/testing/scripted_subject.h"

// A scripted project has a subject with made-up times, which nights measure on a scripted machine.
// Everything else is the program's own code: planning, replaying, judging, the archive and the
// database.
namespace opbench::harness {

struct ScriptedKernel {
  double ns = 100;  // This is its time on one thread.
  bool has_modes = false;
  bool goes_parallel = true;  // Auto takes threads. Serial costs 15%, too little to be `wrong`.
  double auto_factor = 1;     // It multiplies the time under auto alone.
  // These multiply the time from outside the build: by a program that the kernel runs, by a file of
  // settings that it reads, and by an environment variable.
  double tool_factor = 1;
  double data_factor = 1;
  double variable_factor = 1;

  int threads(const std::string& mode) const;
  double time_ns(const std::string& mode) const;
};

using ScriptedCode = std::map<std::string, ScriptedKernel>;  // The key is the operator.

// Returns the true time of each case, by its name.
std::map<std::string, double> times_of(const ScriptedCode& code);

// An accident is what goes wrong in one night. `op` is the operator that it hits.
struct Accident {
  enum class Kind {
    kNone,
    kBaselineCrashesOnce,
    kBaselineCrashes,
    kCandidateCrashes,
    kSkip,
    kNoise,
    kKill,
    kBudget
  };

  Kind kind = Kind::kNone;
  std::string op = {};
  int jobs = 0;  // This many jobs run before a kill, or fit a budget.
};

struct Night {
  ScriptedCode code;
  Accident accident = {};
  results::Shard shard = {};
  std::string label = {};
  std::string only_op = {};  // It narrows the run, as a finding's command does.
  std::string name = "model";
  std::string compiler = {};
  // The last commit is checked out. Without any, the night is outside git.
  results::GitHistory git = {};
  std::string branch = {};
  bool is_dirty = false;
};

class ScriptedProject {
 public:
  // A script's kernels lie in a package. It compiles them into a cache that knows only their names.
  enum class Kind { kLibrary, kProgram, kScript };

  ScriptedProject(std::filesystem::path folder, Kind kind)
      : folder_(std::move(folder)), kind_(kind) {}

  // Returns the run's number, even if it was killed.
  std::int64_t run(LockedDatabase& locked, const Night& night);

  // Returns a time in UTC that is an hour after the one it last returned.
  std::string next_hour();

  // Gives a run the next hour as its date, and returns that.
  std::string date(Database& database, std::int64_t run);

  const ScriptedCode& code_of(Database& database, std::int64_t run) const;

 private:
  ScriptedSubject build(const ScriptedCode& code, const std::string& compiler);
  FileUses use_files(const BuildFile& file, const std::string& op) const;
  results::Series time(const BuildFile& file, const Case& c, double variable_factor) const;
  Outcome measure(const Night& night, const BuildFile& candidate, const Job& job,
                  const JobCase& item) const;

  std::filesystem::path folder_;
  Kind kind_;
  std::map<std::string, ScriptedCode> nights_;  // The key is the date.
  std::int64_t hours_ = 0;
};

}  // namespace opbench::harness
