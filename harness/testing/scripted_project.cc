#include "harness/testing/scripted_project.h"

#include <fstream>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "harness/plan/baselines.h"
#include "harness/run/recorder.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

using Kind = Accident::Kind;

struct Killed {};

Outcome measure_scripted(const ScriptedProject& project, const Night& night, const Job& job,
                         const JobCase& item) {
  const Parameters& params = item.id.params;
  const Kind accident = night.accident.op == params["op"] ? night.accident.kind : Kind::kNone;
  if (accident == Kind::kCandidateCrashes) return {Outcome::Status::kFailed, "it crashed"};
  if (accident == Kind::kSkip) return {Outcome::Status::kSkipped, "its device is gone"};
  const auto series_of = [&](const ScriptedCode& code, double factor) {
    const ScriptedKernel& kernel = code.at(params["op"]);
    return results::Series{
        kernel.threads(params["mode"]),
        std::vector(results::kMinPairs, factor * kernel.time_ns(params["mode"]))};
  };
  Outcome outcome{.trial = {.process = job.process, .candidate = series_of(night.code, 1)}};
  if (!item.baseline) return outcome;
  if (accident == Kind::kBaselineCrashes ||
      (accident == Kind::kBaselineCrashesOnce && job.process == 0)) {
    outcome.baseline_problem = "the process died";
    return outcome;
  }
  const double noise = accident != Kind::kNoise ? 1 : job.process % 2 == 0 ? 0.01 : 100;
  outcome.trial.baseline =
      series_of(project.code_of(std::filesystem::path(item.baseline->path).stem()), noise);
  return outcome;
}

}  // namespace

int ScriptedKernel::threads(const std::string& mode) const {
  return has_modes && (mode == "always" || (mode == "auto" && goes_parallel)) ? 2 : 1;
}

double ScriptedKernel::time_ns(const std::string& mode) const {
  return ns / (threads(mode) > 1 ? 1.15 : 1) * (mode == "auto" ? auto_factor : 1);
}

std::map<std::string, double> times_of(const ScriptedCode& code) {
  std::map<std::string, double> times;
  for (const auto& [op, kernel] : code) {
    for (const std::string mode : {"always", "auto", "never"}) {
      if (kernel.has_modes || mode == "auto")
        times[fmt::format("{}/forward/float32/8/{}", op, mode)] = kernel.time_ns(mode);
    }
  }
  return times;
}

// The file has this program's ELF header, so that it passes for this architecture. Equal code gives
// equal bytes.
ScriptedSubject ScriptedProject::build(const ScriptedCode& code) {
  std::string bytes(64, '\0');
  std::ifstream("/proc/self/exe").read(bytes.data(), std::ssize(bytes));
  for (const auto& [name, ns] : times_of(code)) bytes += fmt::format("{} {}\n", name, ns);
  std::ofstream(folder_ / "lib.so") << bytes;
  ScriptedSubject subject;
  subject.artifact = {{"model", results::hash_file(folder_ / "lib.so")}, {folder_ / "lib.so"}};
  for (const auto& entry : times_of(code)) {
    const Values parts = split(entry.first, "/");
    subject.cases.push_back(case_of(results::example_params(parts[0], parts[4], 8)));
  }
  builds_[subject.artifact.build.hash] = code;
  return subject;
}

std::int64_t ScriptedProject::run(LockedDatabase& locked, const Night& night) {
  const Accident& accident = night.accident;
  ScriptedSubject subject = build(night.code);
  int jobs = 0;
  subject.script = [&](const Job& job, const JobCase& item) {
    const bool is_first = &item == job.cases.data();
    if (accident.kind == Kind::kKill && is_first && jobs++ == accident.jobs) throw Killed();
    return measure_scripted(*this, night, job, item);
  };
  RunRequest request;
  request.target.split = {night.shard};
  if (!night.only_op.empty()) request.target.selectors.set_axis("op", {night.only_op});
  request.label = night.label;
  request.say = [](const std::string& /*text*/) {};
  request.schedule.timer = subject.timer();
  if (accident.kind == Kind::kBudget)
    request.schedule.budget_seconds = ScriptedSubject::kJobSeconds * (accident.jobs - 0.5);
  const Workload workload = workload_of(subject, request.target, 0);
  RunInfo info;
  info.label = night.label;
  info.machine = {"Scripted", "", 2, ""};
  info.planned_cases = std::ssize(cases_of(workload.groups));
  try {
    record(locked, request, &subject,
           plan_run(locked.database(), request, subject, workload, info));
  } catch (const Killed&) {  // NOLINT(bugprone-empty-catch)
    // The run stays unfinished, as after Ctrl-C.
  }
  const auto number = locked.database().value<std::int64_t>("SELECT max(run) FROM runs").value();
  date(locked.database(), number);
  return number;
}

std::string ScriptedProject::next_hour() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time_t{3600} * ++hours_));
}

void ScriptedProject::date(Database& database, std::int64_t run) {
  database.run("UPDATE run SET started = ? WHERE id = ?", next_hour(), run);
}

}  // namespace opbench::harness
