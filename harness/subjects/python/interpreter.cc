#include "harness/subjects/python/interpreter.h"

namespace opbench::harness {
namespace {

// The interpreter repeats a slice up to four times.
constexpr double kScriptSliceNs = 50e3;
// A team that was stopped needs longer to get going.
constexpr double kScriptTeamSliceNs = 400e3;
// A case that takes longer to set up keeps its arrays for a whole trial.
constexpr double kQuickSetUpNs = 50e6;
constexpr std::size_t kGapPages = 1 << 18;

}  // namespace

Interpreter::Interpreter(const UnpackedBuild& build, const std::string& mode, int team,
                         std::uint32_t layout, const ProcessOptions& options)
    : build_(build),
      executable_(build.executable),
      launch_{.heap_offset = heap_offset_from(layout),
              .library_gap = (layout / 256 % kGapPages + 1) * 4096} {
  executable_.options = options;
  auto& variables = launch_.variables;
  const Script& script = build.script;
  const std::string size = std::to_string(mode == "never" ? 1 : team);
  if (mode == "always") variables = script.always_variables;
  for (const std::string& name : script.team_variables) variables[name] = size;
  if (script.modes.empty() && mode == "never") variables["OMP_NUM_THREADS"] = size;
  variables.insert({{"OPBENCH_MODE", mode}, {"OPBENCH_THREADS", size}});
}

Runner Interpreter::runner(const std::string& request, const std::string& op) {
  // What one operator has loaded must not be held against the next.
  if (std::exchange(op_, op) != op && std::exchange(has_untracked_, false)) process_.reset();
  return [this, request](const Turn& turn) {
    try {
      return take_turn(request, turn);
    } catch (const ProgramFault&) {
      process_.reset();
      throw;
    }
  };
}

Outcome Interpreter::take_turn(const std::string& request, const Turn& turn) {
  if (turn.is_probe) return prepare(request, true);
  if (turn.wants_new_memory && set_up_ns_ < kQuickSetUpNs) {
    if (Outcome outcome = prepare(request, false); !is_timed(outcome)) return outcome;
  }
  return process_->take_turn(turn, turn.has_threads ? kScriptTeamSliceNs : kScriptSliceNs);
}

Outcome Interpreter::prepare(const std::string& request, bool is_first) {
  if (!process_) process_ = start_script(executable_, launch_);
  const double start = steady_ns();
  const Answer answer = process_->prepare(request);
  Outcome outcome = outcome_from(answer);
  const int threads = outcome.trial.candidate.threads;
  // A set-up that failed may have left a team spinning.
  process_->has_threads = threads > 1 || !is_timed(outcome);
  if (is_first && is_timed(outcome)) outcome = process_->calibrate(kScriptSliceNs);
  process_->rest();
  set_up_ns_ = steady_ns() - start;
  outcome.trial.candidate.threads = threads;
  if (!is_first) return outcome;
  outcome.unarchived = build_.untracked(process_->launch, all_of(answer, "uses"));
  has_untracked_ = !outcome.unarchived.empty();
  return outcome;
}

void Interpreter::release() {
  try {
    if (process_) process_->release();
  } catch (const ProgramFault&) {
    process_.reset();
  }
}

}  // namespace opbench::harness
