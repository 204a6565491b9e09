#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/cli/progress.h"
#include "harness/system/machine.h"
#include "results/report/accuracy.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

void declare_verify_options(Options& options) {
  options.add_options()("seed", value("N"), "draws the random inputs (default: 1)");
  options.add_options()("timeout", value("TIME"),
                        "fail a case that takes this long (default: 60s)");
  declare_require_gpu(options);
  declare_selectors(options);
}

Status execute_verify(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const std::string seed_text = arguments.last("seed").value_or("1");
  const auto seed =
      static_cast<std::uint64_t>(at("--seed", [&] { return parse_positive(seed_text, "a seed"); }));
  ProcessOptions workers = workers_of(arguments);
  const Target target = target_of(arguments, suite_of(arguments, 0, "accuracy"));
  const auto subject = open_subject({target.subject}, workers, target.options);
  const std::vector<Group> groups = workload_of(*subject, target, available_memory_bytes()).groups;
  const std::vector<Case> cases = cases_of(groups);
  const std::string gpu_problem =
      arguments.has("require-gpu") ? subject->find_gpu(groups).problem : "";
  workers.has_gpu = arguments.has("require-gpu") && gpu_problem.empty();
  std::string options = results::option("seed", seed_text);
  for (const char* name : {"lib", "program", "python", "directory"}) {
    if (const auto text = arguments.last(name)) options += results::option(name, *text);
  }

  const auto cost = [](const Parameters& params) {
    return static_cast<double>(
        1000 + (params["shape"].empty() ? 0 : std::min<std::int64_t>(params.elements(), 1 << 16)));
  };
  double total_cost = 0;
  for (const Case& c : cases) total_cost += cost(c.params);
  ProgressDisplay display("verifying");
  Progress progress{.total = std::ssize(cases)};
  const Verifier verify = subject->open_verifier(workers);
  std::vector<results::Accuracy> checked;
  Status status = Status::kClean;
  for (const Case& c : cases) {
    display.show(progress);
    results::Accuracy& accuracy = checked.emplace_back();
    try {
      accuracy = verify(c, seed);
    } catch (const Failure& lost) {
      const bool is_skip = lost.outcome().status == Outcome::Status::kSkipped;
      (is_skip ? accuracy.skipped : accuracy.mismatch) = lost.what();
    }
    accuracy.params = c.params;
    // `quick` has no attributes or requests of its own, so the selectors leave just this case.
    accuracy.replay = results::shell_word(arguments.program) + " verify quick" +
                      selectors_for(c.params) + options;
    if (!accuracy.mismatch.empty()) status = Status::kBroken;
    ++progress.done;
    progress.share += cost(c.params) / total_cost;
  }
  display.clear();
  print(render(checked, gpu_problem, format));
  return gpu_problem.empty() ? status : Status::kBroken;
}

}  // namespace

Command verify_command() {
  return {
      {"verify", "[SUITE]", 0, 1, "check the outputs of a suite's cases against their references"},
      declare_verify_options,
      execute_verify,
      R"text(
It prints the worst error of each operator and dtype, and exits with 3 on a mismatch. Nothing is
timed or stored. The default suite is accuracy: every operator, dtype and request.

Each case runs on typical inputs, and again after they have changed in place. Up to 65,536 elements
are all compared, or 8,192 for a kernel with dimensions, and all are scanned for NaNs and for what
was not written. The kernel then runs at smaller, ragged sizes, and on zeros, denormals and other
data within its ranges. A built-in operator also gets every pair of special values, and random bits.
A mismatch prints a command that replays it.

A script's case is compared with the reference that it gives to opbench.checked().

Examples:
  opbench verify
  opbench verify --op 'arc*' --dtype float32 --seed 41
  opbench verify --program bench.py
)text"};
}

}  // namespace opbench::harness
