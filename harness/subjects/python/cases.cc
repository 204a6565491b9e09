#include "harness/subjects/python/cases.h"

#include <fmt/format.h>

namespace opbench::harness {
namespace {

constexpr std::size_t kMostScriptCases = 1'000'000;

bool lies_on_axis(const std::string& key, const std::string& value) {
  try {
    const Axis* axis = find_axis(key);
    return axis != nullptr && key != "metric" && key != "idle" &&
           axis->parse(value) == Values{value};
  } catch (const InputError&) {
    return false;
  }
}

void set_value(Parameters& params, const std::string& key, const std::string& value) {
  if (lies_on_axis(key, value)) {
    params.set(key, value);
  } else {
    params.attributes[key] = value;
  }
}

std::string value_in(const Parameters& params, const std::string& key) {
  const auto found = params.attributes.find(key);
  return found != params.attributes.end() ? found->second : find_axis(key) ? params[key] : "";
}

std::string canonical(const std::string& text) { return value_text(parse_attribute("", text)); }

// Code for matrices cannot take a vector, so its shapes keep the ranks that it declares.
bool fits_rank(const std::string& shape, const Values& declared) {
  const auto rank = [](const std::string& text) { return std::ranges::count(text, 'x') + 1; };
  return std::ranges::any_of(
      declared, [&](const std::string& one) { return rank(one) == 1 || rank(one) == rank(shape); });
}

// Returns the values that the selection has for a shape or an attribute, or else the declared ones.
Values values_to_run(const std::string& key, const Values& declared, const Selection& selection) {
  Values values;
  if (key == "shape" && selection.has(key)) {
    std::ranges::copy_if(selection.values(key), std::back_inserter(values),
                         [&](const std::string& shape) { return fits_rank(shape, declared); });
  }
  for (const auto& [name, wanted] : selection.attributes()) {
    if (lower(name) != lower(key) || find_axis(key) != nullptr) continue;
    for (const std::string& value : wanted) {
      const auto spelt = std::ranges::find(declared, value, canonical);
      values.push_back(spelt == declared.end() ? value : *spelt);
    }
  }
  return values.empty() ? declared : values;
}

// Gives a point, which has a value for each declared axis, the modes and teams that it runs in.
void add_modes(const Script& script, Parameters point, const Values& teams,
               std::vector<Case>& cases) {
  const bool is_tensor = !point.is_default("shape") || !point.is_default("dtype");
  if (is_tensor && point.is_default("pass")) point.set("pass", "forward");
  const bool has_team = !script.modes.empty() && !is_on_gpu(point);
  for (const std::string& team :
       has_team&& point.is_default("threads") ? teams : Values{point["threads"]}) {
    for (const std::string& mode : Values{"always", "auto", "never"}) {
      if (has_team ? !contains(script.modes, mode) : mode != "auto") continue;
      if (!point.is_default("mode") && point["mode"] != mode) continue;
      cases.push_back(
          case_of(point.with("threads", team).with("mode", is_tensor || has_team ? mode : "")));
    }
  }
}

std::vector<Case> candidates_of(const Script& script, const Declaration& declaration,
                                const Selection& selection) {
  std::vector<Parameters> points{{{"op", declaration.name}}};
  for (const auto& [key, declared] : declaration.axes) {
    const Values values = values_to_run(key, declared, selection);
    if (points.size() * values.size() > kMostScriptCases)
      throw InputError(fmt::format("{} has over a million cases; narrow it", declaration.name));
    for (const Parameters& point : std::exchange(points, {})) {
      for (const std::string& value : values) set_value(points.emplace_back(point), key, value);
    }
  }
  std::vector<Case> cases;
  for (const Parameters& point : points)
    add_modes(script, point, selection.values("threads"), cases);
  for (const Case& timed : std::exchange(cases, {})) {
    for (const std::string& metric : selection.values("metric"))
      cases.push_back(results::with_metric(timed, metric));
  }
  return cases;
}

// A selector leaves out the cases that lack its axis. A suite's axis does not apply to those, and
// its shapes have had their say in values_to_run().
bool is_admitted(const Case& c, const Selection& block, const Selection& selectors) {
  const Selection both = block.overridden_by(selectors);
  if (!contains(both.values("metric"), metric_of(c.params))) return false;
  for (const Axis& axis : all_axes()) {
    if (axis.key == "metric") continue;
    const std::string& value = c.params[axis.key];
    if (!selectors.has(axis.key) && (!block.has(axis.key) || value.empty() || axis.key == "shape"))
      continue;
    const auto is_it = [&](const std::string& wanted) { return matches(wanted, value); };
    if (std::ranges::none_of(both.values(axis.key), is_it)) return false;
  }
  for (const auto& [name, wanted] : both.attributes()) {
    const auto& own = c.params.attributes;
    const auto found =
        std::ranges::find(own, lower(name), [](const auto& entry) { return lower(entry.first); });
    if (found == own.end() ? selectors.attributes().contains(name)
                           : !contains(wanted, canonical(found->second)))
      return false;
  }
  return block.passes(c.name) && selectors.passes(c.name);
}

// The script is its own suite, unless the command names another.
std::vector<Selection> blocks_of(const Target& target) {
  const Suite& suite = target.suite;
  return suite.is_default || suite.blocks.empty() ? std::vector<Selection>(1) : suite.blocks;
}

// With `is_free`, the case's shape and attributes need not be among the declared values.
bool can_run(const Script& script, const Declaration& declaration, const Case& c, bool is_free) {
  if (declaration.name != c.params["op"] &&
      std::ranges::count(declaration.axes, "op", [](const auto& axis) { return axis.first; }) == 0)
    return false;
  Parameters point{{"op", declaration.name}};
  for (const auto& [key, declared] : declaration.axes) {
    const std::string value = value_in(c.params, key);
    const bool is_open = key == "shape" ? fits_rank(value, declared) : find_axis(key) == nullptr;
    if (!contains(declared, value) && !(is_free && is_open && !value.empty())) return false;
    set_value(point, key, value);
  }
  std::vector<Case> cases;
  add_modes(script, point, {c.params["threads"]}, cases);
  return std::ranges::count(cases, c.name, &Case::name) > 0;
}

// A case runs one combination of the declared values, in some mode and with some team.
std::string combination_of(const Case& c) {
  return case_name(c.params.with("mode", "").with("threads", "").with("metric", ""));
}

// Leaves a declaration only the combination that a case has, so that a long axis is not searched.
Declaration narrowed(const Declaration& declaration, const Case& c) {
  Declaration narrow{declaration.name};
  for (const auto& [key, declared] : declaration.axes) {
    narrow.axes.emplace_back(
        key, key == "mode" || key == "threads" ? declared : Values{value_in(c.params, key)});
  }
  return narrow;
}

// Returns null unless the script declares all the values of a case that is timed.
const Declaration* find_indexed(const Script& script, const Case& c) {
  const auto found = script.combinations.find(combination_of(c));
  if (found == script.combinations.end()) return nullptr;
  const Declaration& declaration = script.declarations[found->second];
  return can_run(script, narrowed(declaration, c), c, false) ? &declaration : nullptr;
}

}  // namespace

void index_cases(Script& script) {
  for (std::size_t i = 0; script.named.empty() && i < script.declarations.size(); ++i) {
    for (const Case& c : candidates_of(script, script.declarations[i], {}))
      script.combinations.emplace(combination_of(c), i);
  }
}

const Declaration* declaration_of(const Script& script, const Case& known) {
  const Case c = results::with_metric(known, "time");
  if (!script.named.empty())
    return script.named.contains(c.name) ? &script.declarations[script.named.at(c.name)] : nullptr;
  if (const Declaration* indexed = find_indexed(script, c)) return indexed;
  for (const bool is_free : {false, true}) {
    for (const Declaration& declaration : script.declarations) {
      if (can_run(script, declaration, c, is_free)) return &declaration;
    }
  }
  return nullptr;
}

std::vector<Case> script_cases(const Script& script, const Target& target) {
  std::vector<Case> cases;
  for (const Selection& block : blocks_of(target)) {
    for (const Declaration& declaration : script.declarations) {
      for (Case& c : candidates_of(script, declaration, block.overridden_by(target.selectors))) {
        if (is_admitted(c, block, target.selectors)) cases.push_back(std::move(c));
      }
    }
  }
  return cases;
}

// A shape that was asked for once is not missed on the nights that do not ask for it.
bool selects_script_case(const Script& script, const Target& target, const Case& known) {
  std::optional<Declaration> declaration;
  if (const Declaration* indexed = find_indexed(script, results::with_metric(known, "time"))) {
    declaration = narrowed(*indexed, known);
  } else if (const Declaration* whole = declaration_of(script, known)) {
    declaration = *whole;
  }
  return std::ranges::any_of(blocks_of(target), [&](const Selection& block) {
    Selection wide = block;
    if (target.suite.blocks.empty()) wide.set_axis("metric", {metric_of(known.params)});
    if (!is_admitted(known, wide, target.selectors)) return false;
    if (!declaration || target.suite.blocks.empty()) return true;
    const auto cases = candidates_of(script, *declaration, block.overridden_by(target.selectors));
    return std::ranges::count(cases, known.name, &Case::name) > 0;
  });
}

std::optional<std::string> request_for(const Script& script, const Case& c) {
  const Declaration* declaration = declaration_of(script, c);
  if (declaration == nullptr) return std::nullopt;
  std::string request = declaration->key;
  for (const auto& axis : declaration->axes)
    request += fmt::format("\t{}={}", axis.first, value_in(c.params, axis.first));
  return request;
}

}  // namespace opbench::harness
