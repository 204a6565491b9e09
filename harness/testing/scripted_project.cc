#include "harness/testing/scripted_project.h"

#include <fstream>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "harness/plan/baselines.h"
#include "harness/run/recorder.h"
#include "results/store/manifest.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

struct Killed {};

constexpr std::size_t kHeaderBytes = 64;

std::string seen_by(const BuildFile& file, const std::string& path) {
  const auto other = file.redirections.find(path);
  return other == file.redirections.end() || other->second.empty() ? path : other->second;
}

// The file has this program's ELF header, so that it passes for code of this architecture.
void write_code(const fs::path& file, const std::string& text) {
  std::string header(kHeaderBytes, '\0');
  std::ifstream("/proc/self/exe").read(header.data(), std::ssize(header));
  std::ofstream(file) << header << text;
}

std::ifstream read_code(const fs::path& file) {
  std::ifstream stream(file);
  stream.ignore(kHeaderBytes);
  return stream;
}

ScriptedKernel kernel_in(const fs::path& file, const std::string& op) {
  std::ifstream code = read_code(file);
  ScriptedKernel kernel;
  for (std::string name; name != op && code >> name;)
    code >> kernel.ns >> kernel.has_modes >> kernel.goes_parallel >> kernel.auto_factor;
  return kernel;
}

}  // namespace

int ScriptedKernel::threads(const std::string& mode) const {
  return has_modes && (mode == "always" || (mode == "auto" && goes_parallel)) ? 2 : 1;
}

double ScriptedKernel::time_ns(const std::string& mode) const {
  return ns / (threads(mode) > 1 ? 1.15 : 1) * (mode == "auto" ? auto_factor : 1) * tool_factor *
         data_factor * variable_factor;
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

// Equal code gives equal bytes. Each night begins in a clean checkout, without the cache.
ScriptedSubject ScriptedProject::build(const ScriptedCode& code, const std::string& compiler) {
  std::string text;
  for (const auto& [op, kernel] : code) {
    text += fmt::format("{} {} {:d} {:d} {}\n", op, kernel.ns, kernel.has_modes,
                        kernel.goes_parallel, kernel.auto_factor);
    write_code(folder_ / (op + ".tool"), fmt::format("{} {}", kernel.tool_factor, op));
    std::ofstream(folder_ / (op + ".cfg")) << fmt::format("{} {}", kernel.data_factor, op);
    fs::remove(folder_ / (op + ".cache"));
  }
  text += compiler;
  ScriptedSubject subject;
  BuildFile& file = subject.artifact.file = {folder_ / "main"};
  write_code(file.path, kind_ == Kind::kScript ? "" : text);
  if (kind_ == Kind::kScript) {
    write_code(folder_ / "package", text);
    file.libraries = {{"package", folder_ / "package", results::hash_file(folder_ / "package")}};
  }
  subject.artifact.build.hash = hash_build(file);
  subject.artifact.runs_apart = kind_ != Kind::kLibrary;
  subject.usage = [this](const BuildFile& build, const Case& c) {
    return use_files(build, c.params["op"]);
  };
  for (const auto& entry : times_of(code)) {
    const Values parts = split(entry.first, "/");
    subject.cases.push_back(case_of(results::example_params(parts[0], parts[4], 8)));
  }
  return subject;
}

FileUses ScriptedProject::use_files(const BuildFile& file, const std::string& op) const {
  FileUses uses;
  uses[seen_by(file, folder_ / (op + ".tool"))].is_run = true;
  uses[seen_by(file, folder_ / (op + ".cfg"))].is_read = true;
  if (kind_ != Kind::kScript) return uses;
  const std::string cache = seen_by(file, folder_ / (op + ".cache"));
  uses[cache] = {
      .is_read = true, .is_written = !fs::exists(cache), .is_inherited = fs::exists(cache)};
  if (!fs::exists(cache)) fs::copy_file(file.libraries.at(0).path, cache);
  return uses;
}

results::Series ScriptedProject::time(const BuildFile& file, const Case& c,
                                      double variable_factor) const {
  const std::string& op = c.params["op"];
  use_files(file, op);
  ScriptedKernel kernel =
      kernel_in(kind_ == Kind::kScript ? seen_by(file, folder_ / (op + ".cache")) : file.path, op);
  read_code(seen_by(file, folder_ / (op + ".tool"))) >> kernel.tool_factor;
  std::ifstream(seen_by(file, folder_ / (op + ".cfg"))) >> kernel.data_factor;
  kernel.variable_factor = variable_factor;
  return {kernel.threads(c.params["mode"]),
          std::vector(results::kMinPairs, kernel.time_ns(c.params["mode"]))};
}

Outcome ScriptedProject::measure(const Night& night, const BuildFile& candidate, const Job& job,
                                 const JobCase& item) const {
  using enum Accident::Kind;
  const auto accident = night.accident.op == item.id.params["op"] ? night.accident.kind : kNone;
  if (accident == kCandidateCrashes) return {Outcome::Status::kFailed, "it crashed"};
  if (accident == kSkip) return {Outcome::Status::kSkipped, "its device is gone"};
  const double variable = night.code.at(item.id.params["op"]).variable_factor;
  Outcome outcome{.trial = {.process = job.process,
                            .candidate = time(item.candidate(candidate), item.id, variable)}};
  if (!item.baseline) return outcome;
  if (accident == kBaselineCrashes || (accident == kBaselineCrashesOnce && job.process == 0)) {
    outcome.baseline_problem = "the process died";
    return outcome;
  }
  outcome.trial.baseline = time(*item.baseline, item.baseline_id(), variable);
  for (double& value : outcome.trial.baseline.values)
    value *= accident != kNoise ? 1 : job.process % 2 == 0 ? 0.01 : 100;
  return outcome;
}

std::int64_t ScriptedProject::run(LockedDatabase& locked, const Night& night) {
  const Accident& accident = night.accident;
  ScriptedSubject subject = build(night.code, night.compiler);
  subject.artifact.build.library = night.name;
  subject.artifact.build.compiler = night.compiler;
  int jobs = 0;
  subject.script = [&](const Job& job, const JobCase& item) {
    const bool is_first = &item == job.cases.data();
    if (accident.kind == Accident::Kind::kKill && is_first && jobs++ == accident.jobs)
      throw Killed();
    return measure(night, subject.artifact.file, job, item);
  };
  RunRequest request;
  request.target.split = {night.shard};
  if (!night.only_op.empty()) request.target.selectors.set_axis("op", {night.only_op});
  request.label = night.label;
  request.strictness.emplace();
  request.say = [](const std::string& /*text*/) {};
  request.schedule.timer = subject.timer();
  if (accident.kind == Accident::Kind::kBudget)
    request.schedule.budget_seconds = ScriptedSubject::kJobSeconds * (accident.jobs - 0.5);
  const Workload workload = workload_of(subject, request.target, 0);
  RunInfo info;
  info.label = night.label;
  info.build = subject.artifact.build;
  if (kind_ != Kind::kLibrary) info.subject.option = "program";
  info.machine = {"Scripted", "", 2, ""};
  info.planned_cases = std::ssize(cases_of(workload.groups));
  if (!night.git.commits.empty()) {
    info.git_commit = night.git.commits.back().id;
    info.git_branch = night.branch;
    info.git_dirty = night.is_dirty;
  }
  try {
    // The part does not own the subject.
    record(locked, {{request,
                     {std::shared_ptr<Subject>(), &subject},
                     plan_run(locked.database(), request, subject, workload, info, night.git)}});
  } catch (const Killed&) {  // NOLINT(bugprone-empty-catch)
    // The run stays unfinished, as after Ctrl-C.
  }
  const auto number = locked.database().value<std::int64_t>("SELECT max(run) FROM runs").value();
  nights_[date(locked.database(), number)] = night.code;
  return number;
}

std::string ScriptedProject::next_hour() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time_t{3600} * ++hours_));
}

std::string ScriptedProject::date(Database& database, std::int64_t run) {
  std::string hour = next_hour();
  database.run("UPDATE run SET started = ? WHERE number = ?", hour, run);
  return hour;
}

const ScriptedCode& ScriptedProject::code_of(Database& database, std::int64_t run) const {
  return nights_.at(
      database.value<std::string>("SELECT started FROM run WHERE number = ?", run).value());
}

}  // namespace opbench::harness
