#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "harness/run/locked_database.h"
#include "harness/testing/scripted_subject.h"

// A scripted project has a library with made-up times, which nights measure on a scripted machine.
// Everything else is the program's own code: planning, judging, the archive and the database.
namespace opbench::harness {

struct ScriptedKernel {
  double ns = 100;  // This is its time on one thread.
  bool has_modes = false;
  bool goes_parallel = true;  // Auto takes threads. Serial costs 15%, too little to be `wrong`.
  double auto_factor = 1;     // It multiplies the time under auto alone.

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
};

class ScriptedProject {
 public:
  explicit ScriptedProject(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Returns the run's number, even if it was killed.
  std::int64_t run(LockedDatabase& locked, const Night& night);

  // Returns a time in UTC that is an hour after the one it last returned.
  std::string next_hour();

  // Gives a run the next hour as its date.
  void date(Database& database, std::int64_t run);

  const ScriptedCode& code_of(const std::string& hash) const { return builds_.at(hash); }

 private:
  ScriptedSubject build(const ScriptedCode& code);

  std::filesystem::path folder_;
  std::map<std::string, ScriptedCode> builds_;  // The key is the build's hash.
  std::int64_t hours_ = 0;
};

}  // namespace opbench::harness
