#include "results/report/diagnosis.h"

#include <fmt/format.h>

#include "results/report/json.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

std::string percent(double share) { return fmt::format("{:g}%", 100 * share); }

std::string verdict_of(const Diagnosis& d) {
  const auto smallest = smallest_detectable(d.steps);
  if (!smallest) {
    return fmt::format("This machine is too noisy now to detect even a slowdown of {}.",
                       percent(d.steps.back().slowdown));
  }
  return fmt::format(
      "The smallest slowdown that this machine can detect now is {}, with --threshold {}.",
      percent(smallest->slowdown), percent(smallest->threshold));
}

std::string describe_gpu(const Diagnosis& d) {
  if (!d.gpu_problem.empty()) return "cases will be skipped: " + d.gpu_problem;
  return d.gpu + (d.sees_throttling ? "" : "; without NVML, throttled samples cannot be dropped");
}

Table facts_of(const Diagnosis& d) {
  const Machine& machine = d.machine;
  const bool scales = !d.governor.empty() && d.governor != "performance";
  return {
      {"check", "finding"},
      {{"processor", fmt::format("{}, {}, {}", machine.processor, d.isa, machine.caches)},
       {"usable cores", fmt::format("{} of {} online", machine.cores, d.online_cpus)},
       {"CPU quota", d.cpu_quota ? fmt::format("{:g} CPUs", *d.cpu_quota) : "none"},
       {"memory", format_bytes(d.memory_bytes) + " available"},
       {"governor",
        d.governor.empty()
            ? "not visible, as in most virtual machines"
            : d.governor +
                  (scales ? "; the clock speed will vary, which pairs cancel and history does not"
                          : "")},
       {"OpenMP runtime",
        d.openmp_runtime.empty()
            ? "none"
            : fmt::format("{}, {}{}{}", d.openmp_runtime, count_of(d.openmp_threads, "thread"),
                          d.openmp_environment.empty() ? "" : ", ", d.openmp_environment)},
       {"OpenMP decisions",
        d.distrust.empty() ? "can be judged" : "will be inconclusive: " + d.distrust},
       {"GPU", describe_gpu(d)}}};
}

Table readable_steps(const std::vector<ControlStep>& steps) {
  Table table{{"more work", "threshold", "found", "false alarms"}};
  for (const ControlStep& s : steps) {
    table.rows.push_back({percent(s.slowdown), percent(s.threshold),
                          fmt::format("{} of {}", s.found, s.cases),
                          fmt::format("{} of {}", s.false_alarms, s.cases)});
  }
  return table;
}

std::vector<Member> members_of(const Diagnosis& d) {
  const auto smallest = smallest_detectable(d.steps);
  return {{"smallest_slowdown", smallest ? Cell(smallest->slowdown) : Cell()},
          {"threshold", smallest ? Cell(smallest->threshold) : Cell()},
          {"machine", d.machine.kind()},
          {"isa", d.isa},
          {"usable_cores", std::int64_t{d.machine.cores}},
          {"online_cpus", std::int64_t{d.online_cpus}},
          {"cpu_quota", cell(d.cpu_quota)},
          {"memory_bytes", d.memory_bytes},
          {"governor", cell(d.governor)},
          {"openmp_runtime", cell(d.openmp_runtime)},
          {"openmp_threads", std::int64_t{d.openmp_threads}},
          {"openmp_settings", cell(d.openmp_environment)},
          {"distrust", cell(d.distrust)},
          {"gpu", cell(d.gpu.empty() ? d.machine.gpu : d.gpu)},
          {"gpu_problem", cell(d.gpu_problem)}};
}

}  // namespace

std::optional<ControlStep> smallest_detectable(const std::vector<ControlStep>& steps) {
  std::optional<ControlStep> smallest;
  for (auto step = steps.rbegin();
       step != steps.rend() && step->found == step->cases && step->false_alarms == 0; ++step) {
    smallest = *step;
  }
  return smallest;
}

std::string render(const Diagnosis& diagnosis, Format format) {
  if (!is_for_programs(format)) {
    return fmt::format("{}\n\n{}\n{}", verdict_of(diagnosis),
                       render(facts_of(diagnosis), "", format),
                       render(readable_steps(diagnosis.steps), "", format));
  }
  std::vector<Member> members = members_of(diagnosis);
  if (format == Format::kCsv) {
    Table row{{}, {{}}};
    for (const auto& [name, value] : members) {
      row.columns.push_back(name);
      row.rows[0].push_back(std::get<Cell>(value));
    }
    return to_csv(row);
  }
  Table steps{{"slowdown", "threshold", "cases", "found", "false_alarms"}};
  for (const ControlStep& s : diagnosis.steps) {
    steps.rows.push_back({s.slowdown, s.threshold, std::int64_t{s.cases}, std::int64_t{s.found},
                          std::int64_t{s.false_alarms}});
  }
  members.emplace_back("controls", steps);
  return to_json(members);
}

}  // namespace opbench::results
