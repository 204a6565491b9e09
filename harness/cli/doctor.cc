#include <unistd.h>

#include <array>

#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"
#include "opbench/ops/cpu/isa.h"
#include "opbench/ops/quota.h"
#include "results/report/diagnosis.h"

namespace opbench::harness {
namespace {

using results::ControlStep;

constexpr std::array kPercents{1, 2, 3, 5, 10, 20, 50};
constexpr std::array kKernels{"poly", "recurrence", "libm", "triad"};
constexpr std::int64_t kElements = 25600;
// A step's threshold is this share of its slowdown, as the default 3% is of a 5% slowdown.
constexpr double kThresholdShare = 0.6;

Group control_case(const std::string& kernel, int percent, std::int64_t elements,
                   const Values& modes) {
  Group group;
  for (const std::string& mode : modes) {
    group.push_back(results::case_of({{"op", fmt::format("{}+{}", kernel, percent)},
                                      {"pass", "forward"},
                                      {"dtype", "float32"},
                                      {"shape", std::to_string(elements)},
                                      {"mode", mode}}));
  }
  return group;
}

// Each step has a length of its own, which tells its unchanged kernels from the other steps'.
std::size_t step_of(const Parameters& params) {
  return static_cast<std::size_t>((params.elements() - kElements) / 100);
}

std::vector<ControlStep> try_controls(const Subject& base, const Subject& slower,
                                      ProgressDisplay& display) {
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
  const auto pairing_of = [&](const Case& c) {
    Pairing pairing = pair_builds(base.artifact, slower.artifact);
    pairing.threshold = steps[step_of(c.params)].threshold;
    return pairing;
  };
  const Schedule schedule{.progress = [&](const Progress& progress) { display.show(progress); }};
  for (const CaseResult& result : measure(slower, pair_cases(groups, pairing_of), schedule).cases) {
    if (result.verdict == Verdict::kFailed)
      throw std::runtime_error(result.name + ": " + result.note);
    ControlStep& step = steps[step_of(result.params)];
    if (result.verdict == Verdict::kSlower)
      ++(result.params["op"].ends_with("+0") ? step.false_alarms : step.found);
  }
  return steps;
}

// Tries a few OpenMP decisions. If most cannot be judged now, it returns the reason.
std::string try_decisions(const Subject& control) {
  std::vector<Group> groups;
  for (const char* kernel : kKernels)
    groups.push_back(control_case(kernel, 0, 16 * kElements, {"always", "auto", "never"}));
  std::vector<results::Decision> decisions = measure(control, pair_cases(groups, {}), {}).decisions;
  std::erase_if(decisions,
                [](const results::Decision& decision) { return decision.success.has_value(); });
  return 2 * decisions.size() > groups.size() ? decisions[0].note : "";
}

Status execute_doctor(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const auto subject = open_subject({subject_of(arguments)}, {}, subject_options_of(arguments));
  const results::Artifact& library = subject->artifact;
  const GpuReport gpu = subject->find_gpu({});
  const auto base = open_subject({control_library(false)}, {});
  const auto slower = open_subject({control_library(true)}, {});
  ProgressDisplay display("measuring");
  const results::Diagnosis diagnosis{
      .machine = this_machine(),
      .online_cpus = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN)),
      .cpu_quota = ops::read_quota().cpus,
      .memory_bytes = available_memory_bytes(),
      .governor = cpu_governors(),
      .isa = library.isa.empty() ? std::string(name_of(ops::best_isa())) : library.isa,
      .openmp_runtime = library.build.openmp_runtime,
      .openmp_threads = library.max_threads,
      .openmp_environment = openmp_environment(),
      .distrust = try_decisions(*base),
      .steps = try_controls(*base, *slower, display),
      .gpu = gpu.name,
      .gpu_problem = gpu.problem,
      .sees_throttling = gpu.sees_throttling};
  display.clear();
  print(render(diagnosis, format));
  return Status::kClean;
}

}  // namespace

Command doctor_command() {
  return {
      {"doctor", "", 0, 0, "say what this machine can measure"}, nullptr, execute_doctor, R"text(
It shows the cores, quota, governor, OpenMP runtime and GPU. Then it times serial kernels against
builds that do 1% to 50% more work, and names the smallest slowdown that the gate finds now.

Each test uses a threshold of three fifths of the added work. Nothing is stored.

Examples:
  opbench doctor
  taskset -c 0 opbench doctor --format json
)text"};
}

}  // namespace opbench::harness
