#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/system/machine.h"
#include "results/report/costs.h"

namespace opbench::harness {
namespace {

using results::KernelCost;

// The sizes span the crossovers, since an operator that is not elementwise has a cost for each.
constexpr const char* kSuite = R"(
dtype = ["float16", "bfloat16", "float32", "float64", "int8", "uint8", "int32", "int64"]
shape = "2^7..2^18"
)";
// Threads take whole runs of this many elements, so up to there auto is always serial.
constexpr std::int64_t kGrain = 64;

void declare(Options& options) {
  options.add_options()("out", value("FILE"), "save a profile, for OPBENCH_PROFILE");
  declare_selectors(options);
}

// For each kernel, what holds at the size nearest to its crossover.
std::vector<KernelCost> costs_of(const std::vector<Axes>& cases,
                                 const std::vector<Belief>& beliefs) {
  std::vector<KernelCost> costs;
  std::map<std::string, std::pair<std::size_t, double>> nearest;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Belief& belief = beliefs[i];
    if (!belief.refusal.empty() || belief.serial_ns == 0) continue;
    KernelCost cost{cases[i], belief.serial_ns / static_cast<double>(cases[i].elements),
                    belief.overhead_ns};
    if (belief.crossover_ns > 0)
      cost.crossover =
          std::max(static_cast<std::int64_t>(belief.crossover_ns / cost.element_ns), kGrain) + 1;
    const double distance =
        std::abs(std::log(belief.serial_ns / std::max(belief.crossover_ns, 1e3)));
    const auto [slot, is_new] = nearest.try_emplace(kernel_name(cost.axes), costs.size(), distance);
    if (is_new) costs.push_back(cost);
    if (distance >= slot->second.second) continue;
    slot->second.second = distance;
    costs[slot->second.first] = cost;
  }
  return costs;
}

Status run(const Arguments& arguments) {
  const results::Format format = format_of(arguments);
  const auto out = output_file_of(arguments, "out");
  Target target = target_of(arguments, parse_suite(kSuite, "tune"));
  target.selectors.set_axis("mode", {"auto"});
  // A profile serves every request.
  const bool adds_requests = out && !target.selectors.has("request");
  if (adds_requests) target.selectors.set_axis("request", {"write,inplace,add"});
  const std::vector<Axes> cases =
      cases_of(plan_workload(target, {}, available_memory_bytes()).groups);

  const Appraised appraised = Worker({target.library}, {}).appraise({cases});
  std::vector<KernelCost> costs = costs_of(cases, appraised.beliefs);
  if (costs.empty()) {
    const std::string& refusal = appraised.beliefs[0].refusal;
    throw InputError(fmt::format("nothing to tune; for {}: {}", kernel_name(cases[0]),
                                 refusal.empty() ? "it does no work" : refusal));
  }
  if (out) {
    if (appraised.profile.empty())
      throw InputError("--out: this library makes no profile; build it with a newer opbench");
    if (costs[0].overhead_ns > 0 && appraised.profile.find("\nfork ") == std::string::npos) {
      throw std::runtime_error(
          "the machine was too busy to time a fork, so no profile was saved; try again");
    }
    save(*out, appraised.profile);
  }
  if (adds_requests)
    std::erase_if(costs, [](const KernelCost& cost) { return cost.axes.request != "write"; });
  print(render(costs, format));
  return Status::kClean;
}

}  // namespace

Command tune_command() {
  return {"tune",
          "",
          0,
          0,
          "show or save the tuner's calibration",
          "For each kernel: what an element and a fork cost, and from how many elements auto goes "
          "parallel.\n"
          "With OPBENCH_PROFILE=FILE, a program or library built on opbench loads a saved profile "
          "in place\n"
          "of calibrating. It refuses one from another kind of machine.",
          "  opbench tune --op 'sig*,relu' --dtype float32\n"
          "  opbench tune --out this-machine.profile\n",
          declare,
          run};
}

}  // namespace opbench::harness
