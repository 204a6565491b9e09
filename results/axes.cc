#include "results/axes.h"

#include <fmt/format.h>

namespace opbench::results {

std::vector<std::pair<std::string, std::string>> unusual_axes(const Axes& axes) {
  const Axes defaults;
  std::vector<std::pair<std::string, std::string>> unusual;
  const auto add = [&](const char* name, auto member) {
    if (axes.*member != defaults.*member) unusual.emplace_back(name, fmt::to_string(axes.*member));
  };
  add("threads", &Axes::threads);
  add("request", &Axes::request);
  add("device", &Axes::device);
  add("alignment", &Axes::alignment);
  add("storage", &Axes::storage);
  add("density", &Axes::density);
  add("backend", &Axes::backend);
  return unusual;
}

std::string case_name(const Axes& axes) {
  std::string name =
      fmt::format("{}/{}/{}/{}/{}", axes.op, axes.pass, axes.dtype, axes.shape, axes.mode);
  for (const auto& [key, value] : unusual_axes(axes)) name += fmt::format("/{}={}", key, value);
  for (const auto& [key, value] : axes.attributes) name += fmt::format("/{}={}", key, value);
  return name;
}

}  // namespace opbench::results
