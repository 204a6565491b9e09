#include "harness/subjects/python/process.h"

#include <random>

#include "harness/subjects/python/cases.h"
#include "harness/subjects/python/interpreter.h"
#include "harness/system/interrupt.h"
#include "results/judge/decision.h"
#include "results/judge/slowdown.h"

namespace opbench::harness {
namespace {

// This is one mode of a group. Its runners are the candidate's, and then the baseline's.
struct ModeRun {
  JobCase item;
  std::string mode;
  std::vector<Runner> runners = {};
  Outcome outcome = {};

  // A baseline that cannot run costs only the comparison.
  void drop(bool is_baseline, const Outcome& failure) {
    if (is_baseline) outcome.baseline_problem = split(failure.reason, "\n")[0];
    if (!is_baseline) outcome = {failure.status, failure.reason};
    runners.resize(is_baseline ? 1 : 0);
  }
};

// Hands each mode the outcomes of its runners. Returns false if one had to be dropped.
bool collect(std::vector<ModeRun>& modes, const std::vector<Outcome>& outcomes) {
  bool is_whole = true;
  for (auto next = outcomes.begin(); ModeRun & run : modes) {
    if (run.runners.empty()) continue;
    const Outcome& own = *next++;
    const Outcome* theirs = run.runners.size() > 1 ? &*next++ : nullptr;
    if (!is_timed(own) || (theirs != nullptr && !is_timed(*theirs))) {
      run.drop(is_timed(own), is_timed(own) ? *theirs : own);
      is_whole = false;
      continue;
    }
    const std::string problem = run.outcome.baseline_problem;
    run.outcome = own;
    run.outcome.baseline_problem = problem;
    if (theirs == nullptr) continue;
    run.outcome.trial.baseline = theirs->trial.candidate;
    if (own.unarchived.empty()) run.outcome.unarchived = theirs->unarchived;
  }
  return is_whole;
}

const results::Trial* trial_in(const std::vector<ModeRun>& modes, const std::string& mode) {
  const auto found = std::ranges::find(modes, mode, &ModeRun::mode);
  return found == modes.end() || found->runners.empty() ? nullptr : &found->outcome.trial;
}

// Where the team cannot be forced, what auto does with it stands for always too. A case whose time
// depends on having the team has used it, even if no thread was seen to work.
results::ModeTrials without_always(const results::Trial& automatic, const results::Trial& never,
                                   int team, double tolerance) {
  results::ModeTrials modes{automatic, automatic, never};
  const int threads = std::max(automatic.candidate.threads, never.candidate.threads + team - 1);
  if (automatic.candidate.threads <= never.candidate.threads)
    modes.always.candidate.threads = threads;
  const auto ratio = results::paired_ratio(automatic.candidate.values, never.candidate.values);
  if (ratio.low > tolerance || ratio.high < 1 / tolerance) {
    modes.automatic.candidate.threads = modes.always.candidate.threads;
    modes.automatic.baseline.threads = modes.always.candidate.threads;
  }
  return modes;
}

bool is_settled(const std::vector<ModeRun>& modes, double tolerance) {
  for (const ModeRun& run : modes) {
    const results::Trial& trial = run.outcome.trial;
    if (run.runners.size() > 1 && !run.item.identical &&
        !results::is_clear(results::paired_ratio(trial.candidate.values, trial.baseline.values),
                           run.item.threshold))
      return false;
  }
  const results::Trial* always = trial_in(modes, "always");
  const results::Trial* automatic = trial_in(modes, "auto");
  const results::Trial* never = trial_in(modes, "never");
  return automatic == nullptr || never == nullptr ||
         results::is_clear({always != nullptr ? *always : *automatic, *automatic, *never},
                           tolerance);
}

void time_modes(std::vector<ModeRun>& modes, const Effort& effort) {
  const auto is_clear = [&](const std::vector<Outcome>& so_far) {
    return collect(modes, so_far) && is_settled(modes, effort.omp_tolerance);
  };
  for (bool is_whole = false; !is_whole;) {
    std::vector<Runner> runners;
    for (const ModeRun& run : modes)
      runners.insert(runners.end(), run.runners.begin(), run.runners.end());
    is_whole = runners.empty() || collect(modes, take_turns(runners, effort, is_clear));
  }
}

class ScriptProcess : public Process {
 public:
  ScriptProcess(BuildFile candidate, Unpacker unpack, bool audits, ProcessOptions options)
      : candidate_(std::move(candidate)),
        unpack_(std::move(unpack)),
        audits_(audits),
        options_(std::move(options)) {}

  std::vector<Outcome> measure(const Job& job) override {
    options_.heartbeat();
    check_interrupts();
    const Values& offered = unpack_(candidate_).script.modes;
    const int asked = parse_number<int>(job.cases[0].id.params["threads"]).value_or(0);
    const int team = asked > 0 ? asked : default_team();

    std::vector<ModeRun> modes;
    for (const JobCase& item : job.cases) {
      const std::string& mode = item.id.params["mode"];
      modes.push_back({item, mode.empty() ? "auto" : mode});
    }
    if (audits_ && offered.empty()) modes.push_back({job.cases[0], "never"});
    for (ModeRun& run : modes) {
      add_runner(run, candidate_, false, team);
      if (run.item.baseline && !run.runners.empty())
        add_runner(run, *run.item.baseline, true, team);
    }
    time_modes(modes, job.effort);
    for (Interpreter* interpreter : std::exchange(in_use_, {})) interpreter->release();

    std::vector<Outcome> outcomes;
    for (ModeRun& run : modes) {
      run.outcome.trial.process = job.process;
      // With an interpreter each, the builds share no package that could hide a change.
      const std::string theirs = run.item.baseline ? run.item.baseline->interpreter : "";
      if (!theirs.empty() && theirs != candidate_.interpreter) run.outcome.unarchived.clear();
      Outcome& outcome = outcomes.emplace_back(run.outcome);
      if (run.mode != "auto" || run.runners.empty() || contains(offered, "always")) continue;
      if (const results::Trial* never = trial_in(modes, "never")) {
        outcome.audit = without_always(outcome.trial, *never, team, job.effort.omp_tolerance);
      } else if (modes.size() > job.cases.size()) {
        outcome = {Outcome::Status::kFailed, "on one thread: " + modes.back().outcome.reason};
      }
    }
    outcomes.resize(job.cases.size());
    return outcomes;
  }

 private:
  void add_runner(ModeRun& run, const BuildFile& file, bool is_baseline, int team) {
    const UnpackedBuild& build = unpack_(file);
    const std::optional<std::string> request = request_for(build.script, run.item.id);
    if (!request) {
      run.drop(is_baseline, {Outcome::Status::kFailed,
                             build.problem.empty() ? "it does not declare it" : build.problem});
      return;
    }
    const std::tuple key(&build, is_baseline, run.mode, team);
    Interpreter& interpreter =
        interpreters_.try_emplace(key, build, run.mode, team, layout_, options_).first->second;
    run.runners.push_back(interpreter.runner(*request, run.item.id.params["op"]));
    in_use_.push_back(&interpreter);
  }

  BuildFile candidate_;
  Unpacker unpack_;
  bool audits_;
  ProcessOptions options_;
  std::uint32_t layout_ = std::random_device()();
  std::map<std::tuple<const UnpackedBuild*, bool, std::string, int>, Interpreter> interpreters_;
  std::vector<Interpreter*> in_use_;
};

}  // namespace

std::unique_ptr<Process> open_script_process(const BuildFile& candidate, Unpacker unpack,
                                             bool audits, const ProcessOptions& options) {
  return std::make_unique<ScriptProcess>(candidate, std::move(unpack), audits, options);
}

}  // namespace opbench::harness
