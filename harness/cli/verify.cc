#include <optional>

#include "harness/cases/words.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/cli/progress.h"
#include "harness/system/machine.h"
#include "results/report/accuracy.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

void declare(Options& options) {
  options.add_options()("seed", value("N"), "draws the random inputs (default: 1)");
  options.add_options()("timeout", value("TIME"),
                        "fail a case that takes this long (default: 60s)");
  declare_require_gpu(options);
  declare_selectors(options);
}

Status run(const Arguments& arguments) {
  const results::Format format = format_of(arguments);
  const std::string seed_text = arguments.last("seed").value_or("1");
  const auto seed =
      static_cast<std::uint64_t>(at("--seed", [&] { return parse_positive(seed_text, "a seed"); }));
  WorkerOptions workers = workers_of(arguments);
  const Target target = target_of(arguments, suite_of(arguments, 0, "accuracy"));
  const std::vector<Group> groups = plan_workload(target, workers, available_memory_bytes()).groups;
  const std::vector<Axes> cases = cases_of(groups);
  const std::string gpu_problem =
      arguments.has("require-gpu") ? find_gpu({target.library}, groups, workers).problem : "";
  workers.has_gpu = arguments.has("require-gpu") && gpu_problem.empty();
  const std::string options = results::option("seed", seed_text) +
                              (arguments.has("lib") ? results::option("lib", target.library) : "");

  const auto cost = [](const Axes& axes) {
    return static_cast<double>(1000 + std::min<std::int64_t>(axes.elements, 1 << 16));
  };
  double total_cost = 0;
  for (const Axes& axes : cases) total_cost += cost(axes);
  ProgressDisplay display("verifying");
  Progress progress{.total = std::ssize(cases)};
  std::optional<Worker> worker;
  std::vector<results::Accuracy> checked;
  Status status = Status::kClean;
  for (const Axes& axes : cases) {
    display.show(progress);
    Verified verified;
    try {
      if (!worker) worker.emplace(LibraryFile{target.library}, workers);
      verified = worker->verify({axes, seed});
    } catch (const WorkerLost& lost) {
      verified.report.mismatch = lost.what();
      worker.reset();
    }
    const auto& [mismatch, elements, worst_ulp] = verified.report;
    // `quick` has no attributes or requests of its own, so the selectors leave just this case.
    const std::string replay =
        results::shell_word(arguments.program) + " verify quick" + selectors_for(axes) + options;
    checked.push_back({axes, verified.skipped, mismatch, elements, worst_ulp, replay});
    if (!mismatch.empty()) status = Status::kBroken;
    ++progress.done;
    progress.share += cost(axes) / total_cost;
  }
  display.clear();
  print(render(checked, gpu_problem, format));
  return gpu_problem.empty() ? status : Status::kBroken;
}

}  // namespace

Command verify_command() {
  return {"verify",
          "[SUITE]",
          0,
          1,
          "check the outputs of a suite's cases against their references",
          "It prints the worst error of each operator and dtype, and exits with 3 on a mismatch. "
          "Nothing\n"
          "is timed or stored. The default suite is accuracy: every operator, dtype and request.",
          "  opbench verify\n"
          "  opbench verify --op 'arc*' --dtype float32 --seed 41\n",
          declare,
          run};
}

}  // namespace opbench::harness
