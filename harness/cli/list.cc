#include <cmath>

#include <fmt/ranges.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/cli/targets.h"
#include "harness/run/runner.h"
#include "harness/subjects/library/catalog/expand.h"
#include "harness/subjects/library/worker/worker.h"
#include "harness/system/working_folder.h"
#include "opbench/ops/dtype.h"
#include "results/report/run_tables.h"

namespace opbench::harness {
namespace {

void declare_list_options(Options& options) {
  declare_selectors(options);
  declare_split(options);
  options.add_options()("ops", "list the library's operators instead of cases");
}

Table operator_table(const Description& library, const Selection& selectors, bool for_people) {
  const auto words = [](const Values& values) { return fmt::to_string(fmt::join(values, ",")); };
  Table table{
      {"op", "passes", "dtypes", "backends", "devices", "attributes", "aliases", "dimensions"}};
  for (const OperatorInfo* op : select_operators(library, selectors)) {
    Values passes;
    if (!op->forward_dtypes.empty()) passes.emplace_back("forward");
    if (!op->backward_dtypes.empty()) passes.emplace_back("backward");
    const Values& dtypes = op->forward_dtypes.empty() ? op->backward_dtypes : op->forward_dtypes;
    Values attributes;
    for (const Attribute& a : op->attributes) attributes.push_back(a.name + "=" + value_text(a));
    Values dimensions;
    for (const auto& [name, extents] : op->dimensions)
      dimensions.push_back(fmt::format("{}={}", name, fmt::join(extents, ",")));
    const bool has_all =
        for_people && dtypes.size() == ops::kDTypes.size() + (contains(dtypes, "bool") ? 1 : 0);
    table.rows.push_back({op->name, words(passes),
                          has_all ? (contains(dtypes, "bool") ? "all,bool" : "all") : words(dtypes),
                          words(op->backends), words(op->devices), words(attributes),
                          words(op->aliases), fmt::to_string(fmt::join(dimensions, " "))});
  }
  return table;
}

Status execute_list(const Arguments& arguments) {
  const Format format = format_of(arguments);
  if (arguments.has("ops")) {
    const Worker worker({library_of(arguments)}, {});
    print(render(
        operator_table(worker.description(), selectors_of(arguments), format == Format::kTable),
        "operators", format));
    return Status::kClean;
  }
  // The cases may be meant for a machine with more memory.
  const std::vector<Target> targets = targets_of(arguments);
  const WorkingFolder inside(project_of(arguments));
  std::vector<Opened> subjects;
  subjects.reserve(targets.size());
  for (const Target& target : targets) {
    RunRequest request;
    request.target = target;
    subjects.push_back(
        {request, open_subject({target.subject}, {}, target.options), target.subject});
  }
  std::vector<Case> cases;
  for (const Opened& one : with_workloads(std::move(subjects), HUGE_VAL)) {
    const std::string library = targets.size() > 1 ? one.subject->artifact.build.library : "";
    for (const Case& c : cases_of(one.workload.groups))
      cases.push_back({results::with_library(library, c.name), c.params});
  }
  if (format == Format::kTable) {
    std::string names;
    for (const Case& c : cases) names += c.name + '\n';
    print(names);
  } else {
    print(render(results::case_list(cases), "cases", format));
  }
  return Status::kClean;
}

}  // namespace

Command list_command() {
  return {{"list", "[SUITE]", 0, 1, "name the cases of a suite, or the operators of a library"},
          declare_list_options,
          execute_list,
          R"text(
It builds and measures nothing, and takes the same subjects, suites and selectors as run.

Examples:
  opbench list tuning --op relu --dtype int8
  opbench list --program build/my_bench
  opbench list --ops
)text"};
}

}  // namespace opbench::harness
