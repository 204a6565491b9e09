#include "harness/subjects/named.h"

#include <fmt/format.h>

namespace opbench::harness {

void NamedSubject::add_benchmark(const std::string& name, bool is_of_memory) {
  if (names_.insert(name).second)
    benchmarks_.push_back(
        {name, Parameters().with("metric", is_of_memory ? "peak_memory" : "time")});
}

std::vector<Case> NamedSubject::all_cases() const {
  std::vector<Case> cases;
  for (const Case& benchmark : benchmarks_) {
    if (is_count(benchmark.params)) cases.push_back(benchmark);
    for (const std::string& metric : is_count(benchmark.params) ? Values() : metrics)
      cases.push_back(results::with_metric(benchmark, metric));
  }
  return cases;
}

std::vector<Group> NamedSubject::list(const Target& target, const Subject* other) const {
  const std::string& name = artifact.build.library;
  if (target.selectors.has_parameters()) {
    throw InputError(fmt::format("{} is {}, whose cases have no axes; select them with --filter",
                                 name, artifact.kind));
  }
  check_metrics(target);
  std::vector<Case> cases = all_cases();
  if (const auto* theirs = dynamic_cast<const NamedSubject*>(other)) {
    std::ranges::copy_if(theirs->all_cases(), std::back_inserter(cases),
                         [&](const Case& c) { return !has(c); });
  }
  std::erase_if(cases, [&](const Case& c) { return !selects(target, c); });
  if (!cases.empty()) return groups_of(cases);
  throw InputError(fmt::format(
      "the filter matches no benchmark of {}; it is a whole name or a glob, like '{}*', and "
      "`opbench list --program FILE` shows the names",
      name, benchmarks_[0].name.substr(0, benchmarks_[0].name.find_first_of("/(["))));
}

Case NamedSubject::find(const std::string& name) const {
  const std::vector<Case> cases = all_cases();
  if (const auto found = std::ranges::find(cases, name, &Case::name); found != cases.end())
    return *found;
  const std::vector<std::string_view> names(names_.begin(), names_.end());
  throw InputError("benchmark " + unknown(name, names, "`opbench list --program FILE` shows them"));
}

bool NamedSubject::has(const Case& known) const {
  return names_.contains(results::with_metric(known, "time").name);
}

bool NamedSubject::selects(const Target& target, const Case& known) const {
  return known.params.empty() && selects_benchmark(target, known);
}

GpuReport NamedSubject::find_gpu(const std::vector<Group>& /*groups*/) const {
  return {.problem = "opbench cannot tell whether a program finds one"};
}

bool selects_benchmark(const Target& target, const Case& known) {
  const std::vector<Selection>& blocks = target.suite.blocks;
  const Selection& selectors = target.selectors;
  const bool is_own_metric = results::with_metric(known, "time").name == known.name;
  const auto has_metric = [&](const Selection& selection) {
    return (is_own_metric && !selection.has("metric")) ||
           contains(selection.values("metric"), metric_of(known.params));
  };
  const auto takes_it = [&](const Selection& block) {
    return block.passes(known.name) && has_metric(selectors.has("metric") ? selectors : block);
  };
  return selectors.passes(known.name) &&
         (blocks.empty() ? !selectors.has("metric") || has_metric(selectors)
                         : std::ranges::any_of(blocks, takes_it));
}

}  // namespace opbench::harness
