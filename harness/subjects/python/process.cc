#include "harness/subjects/python/process.h"

#include <cmath>

#include "harness/process/copies.h"
#include "harness/subjects/apart.h"
#include "harness/subjects/python/cases.h"
#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

// The interpreter repeats a turn up to four times.
constexpr double kScriptTurnNs = 50e3;
constexpr std::size_t kGapPages = 1 << 18;

std::string request_in(const UnpackedBuild& build, const Case& c) {
  if (const auto request = request_for(build.script, c)) return *request;
  throw Failure(build.problem().empty() ? "it does not declare it" : build.problem());
}

// A line has the elements, the tolerance and the count of what is not finite. Each block's sum and
// norm follow.
std::vector<results::Sketch> sketches_in(const Answer& answer, const std::string& word) {
  std::vector<results::Sketch> sketches;
  for (const std::string& line : all_of(answer, word)) {
    std::vector<double> numbers;
    for (const std::string& text : split(line, " "))
      numbers.push_back(parse_number<double>(text).value());
    results::Sketch& sketch = sketches.emplace_back(
        results::Sketch{std::llround(numbers.at(0)), numbers.at(1), std::llround(numbers.at(2))});
    for (std::size_t k = 3; k < numbers.size(); ++k)
      (k % 2 == 1 ? sketch.sums : sketch.norms).push_back(numbers[k]);
  }
  return sketches;
}

// This is one build of a script's case, in an interpreter that has one mode.
class ScriptArm : public LiveArm {
 public:
  ScriptArm(LiveProcess& process, const UnpackedBuild& build, const Case& c,
            const std::string& mode, int team, const ProcessOptions& options)
      : LiveArm(process, kScriptTurnNs),
        build_(build),
        executable_(build.executable(process.redirections, options)),
        case_(c) {
    const Script& script = build.script;
    const std::string size = std::to_string(mode == "never" ? 1 : team);
    if (mode == "always") variables_ = script.always_variables;
    for (const std::string& name : script.team_variables) variables_[name] = size;
    if (mode == "never") variables_["OMP_NUM_THREADS"] = size;
    variables_.insert({{"OPBENCH_MODE", mode}, {"OPBENCH_THREADS", size}});
  }

  void prepare(std::uint64_t placement) override {
    request_ = request_in(build_, case_);
    details.counters = declaration_of(build_.script, case_)->counters;
    LiveArm::prepare(placement);
    child().check_own_libraries();
  }

  std::optional<results::CallSketch> sketch() override { return ask_for_sketch("any"); }

  // A test goes on to its assertions, and a benchmark to its teardown.
  void conclude() override {
    if (!details.sketch) details.sketch = ask_for_sketch("gated");
    ask("conclude");
  }

  // Returns how many calls it has made under the probe.
  double observe(double seconds) {
    return parse_number<double>(all_of(ask(fmt::format("probe {}", seconds)), "calls").at(0))
        .value();
  }

  void set(const Variables& variables) { variables_.insert(variables.begin(), variables.end()); }

 private:
  // The place of its libraries can change a call's time by a quarter. So the interpreters that are
  // compared get the same random one.
  std::unique_ptr<Child> start(std::uint64_t placement) override {
    return start_script(executable_, {.variables = variables_,
                                      .placement = {heap_offset_from(placement),
                                                    (placement / 256 % kGapPages + 1) * 4096}});
  }

  std::optional<results::CallSketch> ask_for_sketch(const std::string& whose) {
    const Answer answer = ask("sketch " + whose);
    results::CallSketch sketch{sketches_in(answer, "input"), sketches_in(answer, "output")};
    return sketch.outputs.empty() ? std::nullopt : std::optional(std::move(sketch));
  }

  void set_up() override { ask("prepare " + request_); }
  std::string whole_request() const override { return "whole"; }

  const UnpackedBuild& build_;
  Executable executable_;
  Case case_;
  std::string request_;
  Variables variables_;
};

class ScriptProcess : public ApartProcess {
 public:
  ScriptProcess(BuildFile candidate, Unpacker unpack, bool audits, const ProcessOptions& options)
      : ApartProcess(options, audits),
        candidate_(std::move(candidate)),
        unpack_(std::move(unpack)) {}

  std::unique_ptr<CallingArm> open_arm(const JobCase& item) override {
    const BuildFile file = item.candidate(candidate_);
    LiveProcess& process = lone_.emplace();
    process.redirect(file.redirections);
    return std::make_unique<ScriptArm>(process, unpack_(file, item.id, options_), item.id, "auto",
                                       team_of(item.id), options_);
  }

 private:
  Values modes(const JobCase& item) override {
    return unpack_(item.candidate(candidate_), item.id, options_).script.modes;
  }

  void arm(ArmPair& pair, int team) override {
    const auto arm_of = [&](const BuildFile& file, bool is_baseline) {
      const Case& c = is_baseline ? pair.item.baseline_id() : pair.item.id;
      const UnpackedBuild& build = unpack_(file, c, options_);
      const auto [entry, is_first] =
          interpreters_.try_emplace({&build, is_baseline, pair.mode, team});
      if (pair.item.baseline && is_first) {
        for (const Dependency& library : build.script.loaded) drop_cached_pages(library.path);
        drop_cached_pages(build.script.interpreter);
      }
      entry->second.redirect(file.redirections);
      return std::make_unique<ScriptArm>(entry->second, build, c, pair.mode, team, options_);
    };
    // The window warms the interpreter up, so the sharp look would see other calls without it.
    if (pair.item.baseline && pair.item.window_ns == 0)
      pair.item.window_ns = results::kFirstWindowNs;
    pair.candidate = arm_of(pair.item.candidate(candidate_), false);
    if (pair.item.baseline) pair.baseline = arm_of(*pair.item.baseline, true);
  }

  void complete(const JobCase& item, Outcome& outcome) override {
    outcome.trial.has_new_work =
        item.baseline &&
        unpack_(*item.baseline, item.baseline_id(), options_).source != item.baseline->path;
  }

  BuildFile candidate_;
  Unpacker unpack_;
  std::optional<LiveProcess> lone_;
  std::map<std::tuple<const UnpackedBuild*, bool, std::string, int>, LiveProcess> interpreters_;
};

class ScriptCaller : public Caller {
 public:
  ScriptCaller(BuildFile file, Unpacker unpack, ProcessOptions options)
      : file_(std::move(file)), unpack_(std::move(unpack)), options_(std::move(options)) {}

  // Python's own allocator would hide its objects from the probe.
  Calls call(const Case& c, double seconds) override try {
    ProcessOptions plain = options_;
    plain.probe = nullptr;
    const UnpackedBuild& build = unpack_(file_, c, plain);
    LiveProcess process{.child = {}, .redirections = file_.redirections};
    const std::string& mode = c.params["mode"];
    ScriptArm arm(process, build, c, mode.empty() ? "auto" : mode, team_of(c), options_);
    if (seconds == 0) arm.set({{"PYTHONMALLOC", "malloc"}, {"PYTHONHASHSEED", "0"}});
    arm.prepare(0);
    const double count = arm.observe(seconds);
    const std::uint32_t last = options_.probe->totals().intervals - 1;
    return {{.trial = {.candidate = {arm.threads}}},
            {{last - 1, -1 / count}, {last, 1 / count}},
            count,
            build.script.python_version};
  } catch (const Failure& failure) {
    return {failure.outcome()};
  }

 private:
  BuildFile file_;
  Unpacker unpack_;
  ProcessOptions options_;
};

}  // namespace

std::unique_ptr<Caller> open_script_caller(const BuildFile& file, Unpacker unpack,
                                           const ProcessOptions& options) {
  return std::make_unique<ScriptCaller>(file, std::move(unpack), options);
}

double resident_bytes_of(const UnpackedBuild& build, const BuildFile& file, const Case& c,
                         const ProcessOptions& options) {
  const std::string request = request_in(build, c);
  const auto child = start_script(build.executable(file.redirections, options), {});
  return parse_number<double>(all_of(converse(*child, "peak " + request), "bytes").at(0)).value();
}

Verifier open_script_verifier(const BuildFile& file, const Unpacker& unpack,
                              const ProcessOptions& options) {
  return [=, child = std::shared_ptr<Child>()](const Case& c, std::uint64_t /*seed*/) mutable {
    const UnpackedBuild& build = unpack(file, c, options);
    std::shared_ptr<Child> own = std::exchange(child, nullptr);
    if (!own) own = start_script(build.executable({}, options), {});
    const Answer answer = converse(*own, "verify " + request_in(build, c));
    child = own;
    return results::Accuracy{.checked = std::stoll(all_of(answer, "checked").at(0)),
                             .worst_ulp = NAN};
  };
}

std::unique_ptr<Process> open_script_process(const BuildFile& candidate, Unpacker unpack,
                                             bool audits, const ProcessOptions& options) {
  return std::make_unique<ScriptProcess>(candidate, std::move(unpack), audits, options);
}

}  // namespace opbench::harness
