#include "harness/testing/scripted_project.h"

#include <fstream>

#include <fmt/chrono.h>
#include <fmt/format.h>

namespace opbench::harness {
namespace {

using Kind = Accident::Kind;

constexpr double kJobSeconds = 0.01;

struct Killed {};

const Suite& suite() {
  static const Suite one_shape = parse_suite("shape = 8", "model");
  return one_shape;
}

Description describe(const ScriptedCode& code) {
  Description description{"model"};
  for (const auto& [op, kernel] : code)
    description.operators.push_back({op, {}, kernel.has_modes, {"float32"}, {}, {"write"}});
  return description;
}

class ScriptedBench : public Bench {
 public:
  ScriptedBench(const ScriptedProject& project, const Night& night)
      : project_(project), night_(night) {}

  std::vector<Outcome> measure(const Job& job) override {
    const Accident& accident = night_.accident;
    if (accident.kind == Kind::kKill && jobs_++ == accident.jobs) throw Killed();
    now_ += kJobSeconds;
    std::vector<Outcome> outcomes;
    for (const JobCase& item : job.cases)
      outcomes.push_back(
          measure(job, item, accident.op == job.axes.op ? accident.kind : Kind::kNone));
    return outcomes;
  }

  void refresh() override {}
  double seconds() override { return now_; }
  void sleep(double seconds) override { now_ += seconds; }

 private:
  Outcome measure(const Job& job, const JobCase& item, Kind accident) const {
    if (accident == Kind::kCandidateCrashes) return {Outcome::Status::kFailed, "it crashed"};
    if (accident == Kind::kSkip) return {Outcome::Status::kSkipped, "its device is gone"};
    const auto series_of = [&](const ScriptedCode& code, double factor) {
      const ScriptedKernel& kernel = code.at(job.axes.op);
      return results::Series{kernel.threads(item.mode),
                             std::vector(results::kMinPairs, factor * kernel.time_ns(item.mode))};
    };
    Outcome outcome{.trial = {.process = job.process, .candidate = series_of(night_.code, 1)}};
    if (!item.baseline) return outcome;
    if (accident == Kind::kBaselineCrashes ||
        (accident == Kind::kBaselineCrashesOnce && job.process == 0)) {
      outcome.baseline_problem = "the process died";
      return outcome;
    }
    const double noise = accident != Kind::kNoise ? 1 : job.process % 2 == 0 ? 0.01 : 100;
    outcome.trial.baseline =
        series_of(project_.code_of(std::filesystem::path(item.baseline->path).stem()), noise);
    return outcome;
  }

  const ScriptedProject& project_;
  const Night& night_;
  int jobs_ = 0;
  double now_ = 0;
};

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
        times[op + "/forward/float32/8/" + mode] = kernel.time_ns(mode);
    }
  }
  return times;
}

// The file has this program's ELF header, so that it passes for this architecture. Equal code gives
// equal bytes.
Contender ScriptedProject::build(const ScriptedCode& code) {
  std::string bytes(64, '\0');
  std::ifstream("/proc/self/exe").read(bytes.data(), std::ssize(bytes));
  for (const auto& [name, ns] : times_of(code)) bytes += fmt::format("{} {}\n", name, ns);
  std::ofstream(folder_ / "lib.so") << bytes;
  Contender contender = make_contender(folder_ / "lib.so", describe(code));
  builds_[contender.build.hash] = code;
  return contender;
}

std::int64_t ScriptedProject::run(Ledger& ledger, const Night& night) {
  const Contender candidate = build(night.code);
  RunRequest request;
  request.target = {candidate.file.path, suite(), {}, {night.shard}};
  if (!night.only_op.empty()) request.target.selectors.set_axis("op", {night.only_op});
  request.label = night.label;
  request.progress = [](const Progress& /*progress*/) {};
  request.say = [](const std::string& /*text*/) {};
  if (night.accident.kind == Kind::kBudget)
    request.budget_seconds = kJobSeconds * (night.accident.jobs - 0.5);
  request.open_bench = [&](const LibraryFile& /*library*/, const WorkerOptions& /*options*/) {
    return std::make_unique<ScriptedBench>(*this, night);
  };
  const std::vector<Group> whole = expand(suite(), request.target.selectors, candidate.description);
  results::RunInfo info;
  info.label = night.label;
  info.machine = {"Scripted", "", 2, ""};
  try {
    run_against_baselines(ledger, request, candidate,
                          {candidate.description, shard_of(whole, request.target.split), whole},
                          info);
  } catch (const Killed&) {  // NOLINT(bugprone-empty-catch)
    // The run stays unfinished, as after Ctrl-C.
  }
  const auto number = ledger.database().value<std::int64_t>("SELECT max(run) FROM runs").value();
  date(ledger.database(), number);
  return number;
}

std::string ScriptedProject::next_hour() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time_t{3600} * ++hours_));
}

void ScriptedProject::date(results::Database& database, std::int64_t run) {
  database.run("UPDATE run SET started = ? WHERE id = ?", next_hour(), run);
}

}  // namespace opbench::harness
