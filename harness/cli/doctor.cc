#include <unistd.h>

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"
#include "opbench/ops/quota.h"
#include "results/report/diagnosis.h"

namespace opbench::harness {
namespace {

using results::ControlStep;

constexpr std::array kPercents{1, 2, 3, 5, 10, 20, 50};
constexpr std::array kKernels{"poly", "recurrence", "libm", "triad"};
constexpr std::int64_t kElements = 25600;
// As the default threshold is to a slowdown of 5%.
constexpr double kThresholdShare = 0.6;

Group control_case(const std::string& kernel, int percent, std::int64_t elements,
                   const Values& modes) {
  return {{fmt::format("{}+{}", kernel, percent), "forward", "float32", std::to_string(elements),
           elements, ""},
          modes};
}

// Each step has a length of its own, which tells its unchanged kernels from the other steps'.
std::size_t step_of(const Axes& axes) {
  return static_cast<std::size_t>((axes.elements - kElements) / 100);
}

std::vector<ControlStep> try_controls(const Contender& base, const Contender& slower,
                                      const WorkerOptions& workers, ProgressDisplay& display) {
  std::vector<ControlStep> steps;
  std::vector<Group> groups;
  for (const int percent : kPercents) {
    const std::int64_t elements = kElements + 100 * std::ssize(steps);
    steps.push_back({percent / 100.0, kThresholdShare * percent / 100, kKernels.size()});
    for (const char* kernel : kKernels) {
      for (const int extra : {0, percent})
        groups.push_back(control_case(kernel, extra, elements, {"never"}));
    }
  }
  Campaign campaign;
  campaign.progress = [&](const Progress& progress) { display.show(progress); };
  campaign.pairing_of = [&](const Axes& axes) {
    Pairing pairing = pair_builds(base, slower);
    pairing.threshold = steps[step_of(axes)].threshold;
    return pairing;
  };
  for (const results::CaseResult& result : duel(base, slower, groups, campaign, workers).cases) {
    if (result.verdict == results::Verdict::kFailed)
      throw std::runtime_error(result.name + ": " + result.note);
    ControlStep& step = steps[step_of(result.axes)];
    if (result.verdict == results::Verdict::kSlower)
      ++(result.axes.op.ends_with("+0") ? step.false_alarms : step.found);
  }
  return steps;
}

// Why a decision cannot be judged now, if most of a few cannot.
std::string try_decisions(const Contender& control, const WorkerOptions& workers) {
  std::vector<Group> groups;
  for (const char* kernel : kKernels)
    groups.push_back(control_case(kernel, 0, 16 * kElements, {"always", "auto", "never"}));
  Campaign campaign;
  campaign.pairing_of = [](const Axes& /*axes*/) { return Pairing{}; };
  std::vector<results::Decision> decisions =
      duel(control, control, groups, campaign, workers).decisions;
  std::erase_if(decisions,
                [](const results::Decision& decision) { return decision.success.has_value(); });
  return 2 * decisions.size() > groups.size() ? decisions[0].note : "";
}

Status run(const Arguments& arguments) {
  const results::Format format = format_of(arguments);
  const WorkerOptions workers;
  const Description library = Worker({library_of(arguments)}, workers).description();
  const GpuReport gpu = Worker({library_of(arguments)}, workers).find_gpu();
  const Contender base = load_contender(control_library(false), workers);
  const Contender slower = load_contender(control_library(true), workers);
  ProgressDisplay display("measuring");
  const results::Diagnosis diagnosis{.machine = this_machine(),
                                     .online_cpus = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)),
                                     .cpu_quota = ops::read_quota().cpus,
                                     .memory_bytes = available_memory_bytes(),
                                     .governor = cpu_governors(),
                                     .isa = library.isa,
                                     .openmp_runtime = library.openmp_runtime,
                                     .openmp_threads = library.openmp_threads,
                                     .openmp_environment = openmp_environment(),
                                     .distrust = try_decisions(base, workers),
                                     .steps = try_controls(base, slower, workers, display),
                                     .gpu = gpu.name,
                                     .gpu_problem = gpu.problem,
                                     .sees_throttling = gpu.sees_throttling};
  display.clear();
  print(render(diagnosis, format));
  return Status::kClean;
}

}  // namespace

Command doctor_command() {
  return {"doctor",
          "",
          0,
          0,
          "say what this machine can measure",
          "It shows the cores, quota, governor, OpenMP runtime and GPU. Then it times serial "
          "kernels against\n"
          "builds that do 1% to 50% more work, and names the smallest slowdown that the gate finds "
          "now.",
          "  opbench doctor\n"
          "  taskset -c 0 opbench doctor --format json\n",
          [](Options& /*options*/) {},
          run};
}

}  // namespace opbench::harness
