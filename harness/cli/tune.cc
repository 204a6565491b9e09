#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/subjects/library/worker/worker.h"
#include "harness/system/machine.h"
#include "results/report/costs.h"

namespace opbench::harness {
namespace {

using results::KernelCost;

// The sizes span the crossovers, since a non-elementwise operator's cost depends on the size.
constexpr const char* kTuneSuite = R"(
dtype = ["float16", "bfloat16", "float32", "float64", "int8", "uint8", "int32", "int64"]
shape = "2^7..2^18"
)";
// Threads take whole runs of this many elements, so up to there auto is always serial.
constexpr std::int64_t kGrain = 64;

void declare_tune_options(Options& options) {
  options.add_options()("out", value("FILE"), "save a profile, for OPBENCH_PROFILE");
  declare_selectors(options);
}

// Returns each kernel's costs at the size nearest to its crossover.
std::vector<KernelCost> costs_of(const std::vector<Parameters>& cases,
                                 const std::vector<Estimate>& estimates) {
  std::vector<KernelCost> costs;
  std::map<std::string, std::pair<std::size_t, double>> nearest;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Estimate& estimate = estimates[i];
    if (!estimate.refusal.empty() || estimate.serial_ns == 0) continue;
    KernelCost cost{cases[i], estimate.serial_ns / static_cast<double>(cases[i].elements()),
                    estimate.overhead_ns};
    if (estimate.crossover_ns > 0)
      cost.crossover =
          std::max(static_cast<std::int64_t>(estimate.crossover_ns / cost.element_ns), kGrain) + 1;
    const double distance =
        std::abs(std::log(estimate.serial_ns / std::max(estimate.crossover_ns, 1e3)));
    const auto [slot, is_new] =
        nearest.try_emplace(kernel_name(cost.params), costs.size(), distance);
    if (is_new) costs.push_back(cost);
    if (distance >= slot->second.second) continue;
    slot->second.second = distance;
    costs[slot->second.first] = cost;
  }
  return costs;
}

Status execute_tune(const Arguments& arguments) {
  const Format format = format_of(arguments);
  const auto out = output_file_of(arguments, "out");
  Target target = target_of(arguments, parse_suite(kTuneSuite, "tune"));
  target.selectors.set_axis("mode", {"auto"});
  // A profile serves every request.
  const bool adds_requests = out && !target.selectors.has("request");
  if (adds_requests) target.selectors.set_axis("request", {"write,inplace,add"});
  std::vector<Parameters> cases;
  for (const Group& group : workload_of(*open_subject({library_of(arguments)}, {}, target.options),
                                        target, available_memory_bytes())
                                .groups)
    cases.push_back(group[0].params);
  const auto answer = Worker({target.subject}, {}).ask<Estimates>(EstimateQuery{cases});
  std::vector<KernelCost> costs = costs_of(cases, answer.estimates);
  if (costs.empty()) {
    const std::string& refusal = answer.estimates[0].refusal;
    throw InputError(fmt::format("nothing to tune; for {}: {}", kernel_name(cases[0]),
                                 refusal.empty() ? "it does no work" : refusal));
  }
  if (out) {
    if (answer.profile.empty())
      throw InputError("--out: this library makes no profile; build it with a newer opbench");
    if (costs[0].overhead_ns > 0 && answer.profile.find("\nfork ") == std::string::npos) {
      throw std::runtime_error(
          "the machine was too busy to time a fork, so no profile was saved; try again");
    }
    save(*out, answer.profile);
  }
  if (adds_requests)
    std::erase_if(costs, [](const KernelCost& cost) { return cost.params["request"] != "write"; });
  print(render(costs, format));
  return Status::kClean;
}

}  // namespace

Command tune_command() {
  return {{"tune", "", 0, 0, "show or save the tuner's calibration"},
          declare_tune_options,
          execute_tune,
          R"text(
For each kernel: what an element and a fork cost, and from how many elements auto goes parallel.
With OPBENCH_PROFILE=FILE, a program or library built on opbench loads a saved profile in place
of calibrating. It refuses one from another kind of machine.

Examples:
  opbench tune --op 'sig*,relu' --dtype float32
  opbench tune --out this-machine.profile
)text"};
}

}  // namespace opbench::harness
