#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "harness/run/baseline_run.h"

// A library whose times are made up, and nights that measure it on a scripted machine. Everything
// else is the program's own code: planning, judging, the archive and the database.
namespace opbench::harness {

struct ScriptedKernel {
  double ns = 100;  // On one thread.
  bool has_modes = false;
  bool goes_parallel = true;  // Under auto. Staying serial costs 15%, too little to be `wrong`.
  double auto_factor = 1;     // What auto alone costs more.

  int threads(const std::string& mode) const;
  double time_ns(const std::string& mode) const;
};

using ScriptedCode = std::map<std::string, ScriptedKernel>;  // By operator.

// The true time of each case, by its name.
std::map<std::string, double> times_of(const ScriptedCode& code);

// What goes wrong in one night. The operator is the one that the accident hits.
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
  int jobs = 0;  // So many are measured before a kill, or fit a budget.
};

struct Night {
  ScriptedCode code;
  Accident accident = {};
  results::Shard shard = {};
  std::string label = {};
  std::string only_op = {};  // Narrows the run, as a finding's command does.
};

class ScriptedProject {
 public:
  explicit ScriptedProject(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Returns the run's number, even if it was killed.
  std::int64_t run(Ledger& ledger, const Night& night);

  // A time an hour after the last, in UTC.
  std::string next_hour();

  // Gives a run the next hour as its date.
  void date(results::Database& database, std::int64_t run);

  const ScriptedCode& code_of(const std::string& hash) const { return builds_.at(hash); }

 private:
  Contender build(const ScriptedCode& code);

  std::filesystem::path folder_;
  std::map<std::string, ScriptedCode> builds_;  // By hash.
  std::int64_t hours_ = 0;
};

}  // namespace opbench::harness
