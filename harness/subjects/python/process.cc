#include "harness/subjects/python/process.h"

#include "harness/process/copies.h"
#include "harness/subjects/apart.h"
#include "harness/subjects/python/cases.h"
#include "results/judge/steadiness.h"

namespace opbench::harness {
namespace {

// The interpreter repeats a turn up to four times.
constexpr double kScriptTurnNs = 50e3;
constexpr std::size_t kGapPages = 1 << 18;

// This is one build of a script's case, in an interpreter that has one mode.
class ScriptArm : public LiveArm {
 public:
  ScriptArm(LiveProcess& process, const UnpackedBuild& build, const Case& c,
            const std::string& mode, int team, const ProcessOptions& options)
      : LiveArm(process, kScriptTurnNs),
        build_(build),
        executable_(build.executable(process.redirections, options)),
        request_(request_for(build.script, c)) {
    const Script& script = build.script;
    const std::string size = std::to_string(mode == "never" ? 1 : team);
    if (mode == "always") variables_ = script.always_variables;
    for (const std::string& name : script.team_variables) variables_[name] = size;
    if (mode == "never") variables_["OMP_NUM_THREADS"] = size;
    variables_.insert({{"OPBENCH_MODE", mode}, {"OPBENCH_THREADS", size}});
  }

  void prepare(std::uint64_t placement) override {
    if (!request_)
      throw Failure(build_.problem().empty() ? "it does not declare it" : build_.problem());
    LiveArm::prepare(placement);
    child().check_own_libraries();
  }

 private:
  // The place of its libraries can change a call's time by a quarter. So the interpreters that are
  // compared get the same random one.
  std::unique_ptr<Child> start(std::uint64_t placement) override {
    return start_script(executable_, {.variables = variables_,
                                      .placement = {heap_offset_from(placement),
                                                    (placement / 256 % kGapPages + 1) * 4096}});
  }

  void set_up() override { ask("prepare " + request_.value()); }
  std::string whole_request() const override { return "whole"; }

  const UnpackedBuild& build_;
  Executable executable_;
  std::optional<std::string> request_;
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
    return std::make_unique<ScriptArm>(process, listed(file), item.id, "auto", team_of(item.id),
                                       options_);
  }

 private:
  Values modes(const JobCase& item) override {
    return listed(item.candidate(candidate_)).script.modes;
  }

  const UnpackedBuild& listed(const BuildFile& file) {
    UnpackedBuild& build = unpack_(file);
    build.list(file.redirections, options_);
    return build;
  }

  void arm(ArmPair& pair, int team) override {
    const auto arm_of = [&](const BuildFile& file, bool is_baseline) {
      const UnpackedBuild& build = listed(file);
      const auto [entry, is_first] =
          interpreters_.try_emplace({&build, is_baseline, pair.mode, team});
      if (pair.item.baseline && is_first) {
        for (const Dependency& library : build.script.loaded) drop_cached_pages(library.path);
        drop_cached_pages(build.script.interpreter);
      }
      entry->second.redirect(file.redirections);
      const Case& c = is_baseline ? pair.item.baseline_id() : pair.item.id;
      return std::make_unique<ScriptArm>(entry->second, build, c, pair.mode, team, options_);
    };
    // The window warms the interpreter up, so the sharp look would see other calls without it.
    if (pair.item.baseline && pair.item.window_ns == 0)
      pair.item.window_ns = results::kFirstWindowNs;
    pair.candidate = arm_of(pair.item.candidate(candidate_), false);
    if (pair.item.baseline) pair.baseline = arm_of(*pair.item.baseline, true);
  }

  BuildFile candidate_;
  Unpacker unpack_;
  std::optional<LiveProcess> lone_;
  std::map<std::tuple<const UnpackedBuild*, bool, std::string, int>, LiveProcess> interpreters_;
};

}  // namespace

std::unique_ptr<Process> open_script_process(const BuildFile& candidate, Unpacker unpack,
                                             bool audits, const ProcessOptions& options) {
  return std::make_unique<ScriptProcess>(candidate, std::move(unpack), audits, options);
}

}  // namespace opbench::harness
