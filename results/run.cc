#include "results/run.h"

#include <fmt/format.h>

namespace opbench::results {

std::string Machine::kind() const {
  if (!name.empty()) return name;
  return fmt::format("{}, {} core{}{}{}{}{}", processor, cores, cores == 1 ? "" : "s",
                     caches.empty() ? "" : ", ", caches, gpu.empty() ? "" : ", ", gpu);
}

Values BuildFile::identity() const {
  Values parts{path, origin, interpreter, called};
  for (const Dependency& library : libraries) parts.push_back(library.path);
  return parts;
}

const RunInfo& Run::info_of(const std::string& library) const {
  const auto found = std::ranges::find(
      parts, library, [](const RunInfo& part) -> const std::string& { return part.build.library; });
  return found == parts.end() ? info : *found;
}

Run join_parts(std::vector<Run> parts) {
  if (parts.size() == 1) return std::move(parts[0]);
  std::ranges::stable_sort(parts, {}, [](const Run& part) { return part.info.id; });
  Run whole{.info = parts[0].info, .cases = {}, .decisions = {}, .is_excerpt = true};
  whole.strictness = parts[0].strictness;
  RunInfo& sum = whole.info;
  for (Run& part : parts) {
    const RunInfo& info = part.info;
    const auto take = [&](auto& from, auto& to) {
      for (auto& item : from) to.emplace_back(std::move(item)).library = info.build.library;
    };
    take(part.cases, whole.cases);
    take(part.decisions, whole.decisions);
    take(part.left_out, whole.left_out);
    whole.is_excerpt = whole.is_excerpt && part.is_excerpt;
    if (whole.parts.emplace_back(info).id == sum.id) continue;
    sum.build = {sum.build.library + ", " + info.build.library, ""};
    std::ranges::copy_if(
        info.dependencies, std::back_inserter(sum.dependencies),
        [&](const Dependency& one) { return std::ranges::count(sum.dependencies, one) == 0; });
    sum.seconds += info.seconds;
    sum.planned_cases += info.planned_cases;
    if (!sum.finished.empty()) sum.finished = info.finished;
    if (sum.gpu_problem.empty()) sum.gpu_problem = info.gpu_problem;
    if (sum.missing_shards.empty()) sum.missing_shards = info.missing_shards;
  }
  return whole;
}

const Dependency* find_named(const std::vector<Dependency>& dependencies, const std::string& name) {
  const auto found = std::ranges::find(dependencies, name, &Dependency::name);
  return found == dependencies.end() ? nullptr : &*found;
}

}  // namespace opbench::results
