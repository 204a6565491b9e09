// These parts of the benchmark time the control program, as it is and relinked.

#include <fmt/format.h>

#include "ci/benchmarks/gate/machine.h"
#include "ci/benchmarks/gate/trials.h"
#include "results/exchange/imported.h"

namespace opbench::gate {
namespace {

// Compilers align functions to 16 bytes, so these are all the ways to move them within a cache
// line.
constexpr std::array kShifts{0, 16, 32, 48};

std::string control_program(const std::string& kind, const std::string& build) {
  return fmt::format("{}/control_{}_{}", GATE_FOLDER, kind, build);
}

results::Imported run_plainly(const std::string& program, double seconds) {
  const auto output = harness::output_of(
      {program, "--benchmark_repetitions=9", "--benchmark_filter=/(1600|25600)$",
       fmt::format("--benchmark_min_time={}", seconds), "--benchmark_format=json"});
  return results::parse_imported(output.value_or(""), program);
}

}  // namespace

void Trials::programs(const std::string& kind, int rounds, const std::vector<int>& percents) {
  for (const std::string& name : machines_or({"quiet", "busy"})) {
    const Machine machine(name);
    for (int round = 0; round < rounds; ++round) {
      const int shift = kShifts[static_cast<std::size_t>(round) % kShifts.size()];
      const Builds builds{
          open_subject({control_program(kind, "base")}, schedule_.processes),
          open_subject({control_program(kind, std::to_string(shift))}, schedule_.processes)};
      for (const int percent : percents) {
        pair(builds, fmt::format("filter = '*+{}/*'", percent),
             {"opbench", kind + " program", truth_of(percent), name});
      }
    }
  }
}

void Trials::programs_plainly(double seconds) {
  for (const std::string& name : machines_or({"quiet", "busy"})) {
    const Machine machine(name);
    for (const int shift : kShifts) {
      const double start = harness::steady_ns();
      const auto before = run_plainly(control_program("plain", "base"), seconds).cases;
      const auto after =
          run_plainly(control_program("plain", std::to_string(shift)), seconds).cases;
      const double each = (harness::steady_ns() - start) / 1e9 / static_cast<double>(after.size());
      for (std::size_t i = 0; i < after.size(); ++i) {
        const int percent = std::stoi(after[i].name.substr(after[i].name.find('+')));
        count_plain(
            before.at(i).trials.at(0).candidate.values, after[i].trials.at(0).candidate.values,
            {fmt::format("plain, {} s", seconds), "plain program", truth_of(percent), name}, each);
      }
    }
  }
}

}  // namespace opbench::gate
