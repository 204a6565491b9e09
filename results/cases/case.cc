#include "results/cases/case.h"

#include <numeric>

#include <fmt/format.h>

#include "results/cases/shapes.h"

namespace opbench::results {
namespace {

const std::string& default_of(std::string_view key) {
  static const std::string none;
  const Axis* axis = find_axis(key);
  if (axis == nullptr) throw std::logic_error(fmt::format("{} is no axis", key));
  return axis->naming == Axis::Naming::kUnlessDefault ? axis->fallback : none;
}

std::string name_without(const Parameters& params, const Values& left_out) {
  std::string name;
  std::string keyed;
  for (const Axis& axis : all_axes()) {
    if (params.is_default(axis.key) || contains(left_out, axis.key)) continue;
    if (axis.naming == Axis::Naming::kByPosition) {
      name += '/' + params[axis.key];
    } else {
      keyed += '/' + axis.key + '=' + params[axis.key];
    }
  }
  if (!contains(left_out, "shape")) {
    for (const auto& [key, extent] : params.sizes()) name += fmt::format("/{}={}", key, extent);
  }
  name += keyed;
  for (const auto& [key, value] : params.attributes) name += fmt::format("/{}={}", key, value);
  return name.erase(0, 1);
}

}  // namespace

Parameters::Parameters(std::initializer_list<Map::value_type> values) {
  for (const auto& [axis, value] : values) set(axis, value);
}

const std::string& Parameters::operator[](std::string_view axis) const {
  const auto found = values_.find(axis);
  return found != values_.end() ? found->second : default_of(empty() ? "op" : axis);
}

void Parameters::set(std::string_view axis, const std::string& value) {
  if (value != default_of(axis) && !value.empty()) {
    values_[std::string(axis)] = value;
  } else if (const auto found = values_.find(axis); found != values_.end()) {
    values_.erase(found);
  }
}

Parameters Parameters::with(std::string_view axis, const std::string& value) const {
  Parameters changed = *this;
  changed.set(axis, value);
  return changed;
}

std::int64_t Parameters::elements() const {
  const std::vector<std::int64_t> extents = extents_of((*this)["shape"]);
  return std::reduce(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies());
}

std::vector<std::pair<std::string, std::int64_t>> Parameters::sizes() const {
  std::vector<std::pair<std::string, std::int64_t>> named;
  if (dimensions.empty()) return named;
  for (const std::int64_t extent : extents_of((*this)["shape"]))
    named.emplace_back(dimensions.at(named.size()), extent);
  return named;
}

std::string case_name(const Parameters& params) { return name_without(params, {}); }

Case with_metric(const Case& c, const std::string& metric) {
  const Parameters params = c.params.with("metric", metric);
  if (!params.empty()) return case_of(params);
  const auto suffix = [](const Parameters& of) { return is_count(of) ? '/' + case_name(of) : ""; };
  // A benchmark of memory has its metric without a suffix.
  const std::size_t old = c.name.ends_with(suffix(c.params)) ? suffix(c.params).size() : 0;
  return {c.name.substr(0, c.name.size() - old) + suffix(params), params};
}

// A name of pytest's begins with a path.
std::string family_of(const std::string& name, const Parameters& params) {
  if (!params.empty()) return params["op"];
  const std::size_t test = name.find(".py::");
  const std::size_t end = name.find_first_of("/(");
  if (test != std::string::npos) return name.substr(0, name.find_first_of("/[", test));
  // One of asv's has its parameters in brackets, and no space before them.
  const bool is_of_asv = end != std::string::npos && name.find('.') < end && name.find(' ') > end;
  return name.substr(0, is_of_asv ? end : name.find('/'));
}

std::string kernel_name(const Parameters& params) {
  return name_without(params, {"shape", "mode"});
}

}  // namespace opbench::results
