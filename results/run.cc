#include "results/run.h"

#include <fmt/format.h>

namespace opbench::results {

std::string Machine::kind() const {
  if (!name.empty()) return name;
  return fmt::format("{}, {} core{}{}{}{}{}", processor, cores, cores == 1 ? "" : "s",
                     caches.empty() ? "" : ", ", caches, gpu.empty() ? "" : ", ", gpu);
}

Values BuildFile::identity() const {
  Values parts{path, origin, interpreter};
  for (const Dependency& library : libraries) parts.push_back(library.path);
  return parts;
}

const Dependency* find_named(const std::vector<Dependency>& dependencies, const std::string& name) {
  const auto found = std::ranges::find(dependencies, name, &Dependency::name);
  return found == dependencies.end() ? nullptr : &*found;
}

}  // namespace opbench::results
