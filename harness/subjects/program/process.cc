#include "harness/subjects/program/process.h"

#include "harness/subjects/program/fresh.h"
#include "harness/subjects/program/layout.h"
#include "harness/subjects/program/relinked.h"
#include "harness/system/elf.h"
#include "harness/system/interrupt.h"
#include "results/judge/decision.h"
#include "results/judge/slowdown.h"

namespace opbench::harness {
namespace {

using results::ModeTrials;

// This is a copy of one build, ready to run.
struct ReadyBuild {
  explicit ReadyBuild(Executable copy) : executable(std::move(copy)), live(executable) {
    try {
      listing = list_benchmarks(executable);
    } catch (const ProgramFault& fault) {
      problem = fault.what();
    }
  }

  Executable executable;
  RelinkedProgram live;
  Listing listing;
  std::string problem;
};

// This is one build's version of a case.
struct Version {
  ReadyBuild* build = nullptr;
  const Benchmark* benchmark = nullptr;
};

// The outcomes are the candidate's, and then the baseline's if there is one.
std::vector<Outcome> time_versions(const std::vector<Version>& versions, const JobCase& item,
                                   const Effort& effort) {
  // The two roads do not time quite alike, so both builds take the same one.
  const bool are_live = std::ranges::all_of(
      versions, [](const Version& version) { return version.build->listing.speaks_protocol; });
  std::vector<Runner> runners;
  for (const auto& [build, benchmark] : versions) {
    runners.push_back(are_live ? build->live.runner(benchmark->index)
                               : fresh_runner(build->executable, *benchmark));
  }
  std::vector<Outcome> outcomes = take_turns(runners, effort, [&](const std::vector<Outcome>& all) {
    return all.size() == 1 || item.identical ||
           results::is_clear(ratio_of(all[0], all[1]), item.threshold);
  });
  for (const Version& version : versions) version.build->live.release();
  return outcomes;
}

// A program cannot be made to use its team, so what it does with all threads stands for always too.
void audit(const std::vector<Version>& versions, const Effort& effort, Outcome& outcome) {
  ModeTrials modes{outcome.trial, outcome.trial, outcome.trial};
  modes.always.candidate.threads = default_team();
  if (outcome.trial.candidate.threads > 1) {
    std::vector<Runner> runners;
    for (const auto& [build, benchmark] : versions) {
      for (const int threads : {default_team(), 1})
        runners.push_back(fresh_runner(build->executable, *benchmark, threads));
    }
    const auto all = take_turns(runners, effort, [&](const std::vector<Outcome>& so_far) {
      const results::Interval regret = ratio_of(so_far[0], so_far[1]);
      return regret.high < effort.omp_tolerance || regret.low > effort.omp_tolerance;
    });
    if (const auto lost = std::ranges::find_if_not(all, is_timed); lost != all.end()) {
      outcome = {Outcome::Status::kFailed, "in the audit of its threads: " + lost->reason};
      return;
    }
    modes = {all[0].trial, all[0].trial, all[1].trial};
    modes.never.candidate.threads = 1;
    if (all.size() > 2) {
      modes.always.baseline = modes.automatic.baseline = all[2].trial.candidate;
      modes.never.baseline = all[3].trial.candidate;
    }
  }
  outcome.audit = modes;
}

class ProgramProcess : public Process {
 public:
  ProgramProcess(Executable program, bool audits) : program_(std::move(program)), audits_(audits) {}

  std::vector<Outcome> measure(const Job& job) override {
    std::vector<Outcome> outcomes;
    for (const JobCase& item : job.cases) {
      program_.options.heartbeat();
      check_interrupts();
      outcomes.push_back(measure_case(item, job.effort));
      outcomes.back().trial.process = job.process;
    }
    return outcomes;
  }

 private:
  // Returns why the build cannot run the case, or else adds its version.
  std::string add_version(std::vector<Version>& versions, const BuildFile& file, bool is_baseline,
                          const std::string& name) {
    std::string key = (is_baseline ? "baseline " : "candidate ") + file.path;
    for (const Dependency& library : file.libraries) key += ' ' + library.path;
    if (!builds_.contains(key)) {
      Executable copy = program_;
      copy.file = copies_.of(file);
      copy.is_static = read_elf(file.path).interpreter.empty();
      builds_.emplace(key, std::move(copy));
    }
    ReadyBuild& build = builds_.at(key);
    const Benchmark* benchmark = build.listing.find(name);
    if (benchmark == nullptr) return build.problem.empty() ? "it does not list it" : build.problem;
    versions.push_back({&build, benchmark});
    return "";
  }

  Outcome measure_case(const JobCase& item, const Effort& effort) {
    std::vector<Version> versions;
    std::string problem = add_version(versions, program_.file, false, item.id.name);
    if (!problem.empty()) return {Outcome::Status::kFailed, problem};
    if (item.baseline) problem = add_version(versions, *item.baseline, true, item.id.name);

    std::vector<Outcome> outcomes = time_versions(versions, item, effort);
    if (!is_timed(outcomes.back()) && is_timed(outcomes[0])) {
      problem = outcomes[1].reason;
      versions.pop_back();
      outcomes = time_versions(versions, item, effort);
    }
    Outcome outcome = outcomes[0];
    if (!is_timed(outcome)) return {outcome.status, outcome.reason};
    outcome.baseline_problem = problem;
    if (versions.size() > 1) {
      outcome.trial.baseline = outcomes[1].trial.candidate;
      if (outcome.unarchived.empty()) outcome.unarchived = outcomes[1].unarchived;
      if (item.is_suspect && outcome.unarchived.empty()) {
        outcome.code = compare_code(versions[1].build->executable, versions[0].build->executable,
                                    versions[0].benchmark->name);
      }
    }
    if (item.identical) versions.resize(1);
    if (audits_) audit(versions, effort, outcome);
    return outcome;
  }

  Executable program_;
  bool audits_;
  Copies copies_;
  std::map<std::string, ReadyBuild> builds_;
};

}  // namespace

std::unique_ptr<Process> open_program_process(const Executable& program, bool audits) {
  return std::make_unique<ProgramProcess>(program, audits);
}

}  // namespace opbench::harness
