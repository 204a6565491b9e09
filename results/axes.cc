#include "results/axes.h"

#include <fmt/format.h>

namespace opbench::results {
namespace {

std::string suffix_of(const Axes& axes) {
  std::string suffix;
  for (const auto& [key, value] : unusual_axes(axes)) suffix += fmt::format("/{}={}", key, value);
  for (const auto& [key, value] : axes.attributes) suffix += fmt::format("/{}={}", key, value);
  return suffix;
}

}  // namespace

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
  if (axes.storage != defaults.storage)
    unusual.emplace_back("density", fmt::to_string(axes.density));
  add("backend", &Axes::backend);
  add("policy", &Axes::policy);
  add("cache", &Axes::cache);
  return unusual;
}

std::string case_name(const Axes& axes) {
  return fmt::format("{}/{}/{}/{}/{}{}", axes.op, axes.pass, axes.dtype, axes.shape, axes.mode,
                     suffix_of(axes));
}

std::string kernel_name(const Axes& axes) {
  return fmt::format("{}/{}/{}{}", axes.op, axes.pass, axes.dtype, suffix_of(axes));
}

}  // namespace opbench::results
