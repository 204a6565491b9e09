#include "harness/subjects/library/catalog/expand.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/ranges.h>

#include "harness/subjects/library/catalog/dimensions.h"
#include "harness/subjects/library/catalog/matching.h"
#include "results/cases/shapes.h"

namespace opbench::harness {
namespace {

constexpr std::size_t kMaxGroups = 1'000'000;

void check_size(std::size_t groups) {
  if (groups > kMaxGroups) throw InputError("the selection holds over a million cases; narrow it");
}

// Returns the operator's cases without their modes.
std::vector<Parameters> points_of(const Selection& selection, const OperatorInfo& op) {
  std::vector<Parameters> points{{{"op", op.name}}};
  points[0].dimensions = op.dimension_names();
  // This replaces each point with one for each value, which `assign` puts into it.
  const auto vary = [&](const Values& values, const auto& assign) {
    check_size(points.size() * values.size());
    for (const Parameters& point : std::exchange(points, {})) {
      for (const std::string& value : values) assign(points.emplace_back(point), value);
    }
  };
  const auto vary_axis = [&](const std::string& axis) {
    vary(values_for(selection, op, axis), [&](Parameters& point, const std::string& value) {
      if (applies(axis, op, point)) point.set(axis, value);
    });
  };
  const Values first{"op", "mode", "pass", "dtype", "request"};
  std::for_each(first.begin() + 2, first.end(), vary_axis);
  std::erase_if(points, [&](const Parameters& point) { return !has_kernel(op, point); });
  for (const Axis& axis : all_axes()) {
    if (!contains(first, axis.key)) vary_axis(axis.key);
  }
  for (const auto& [name, values] : settings_for(selection, op)) {
    const Attribute* fallback = find_attribute(op, name);
    vary(values, [&](Parameters& point, const std::string& value) {
      if (value != value_text(*fallback)) point.attributes[fallback->name] = value;
    });
  }
  return points;
}

std::vector<const OperatorInfo*> find_operators(const Description& library,
                                                const std::string& pattern) {
  if (auto found = operators_named(library, pattern); !found.empty()) return found;
  std::vector<std::string_view> names;
  for (const OperatorInfo& op : library.operators) names.emplace_back(op.name);
  const std::string advice = fmt::format("`opbench list --ops` shows what {} has", library.name);
  throw InputError(is_glob(pattern) ? fmt::format("\"{}\" matches no operator; {}", pattern, advice)
                                    : "operator " + unknown(pattern, names, advice));
}

void check_attributes(const Selection& selection,
                      const std::vector<const OperatorInfo*>& operators) {
  std::vector<std::string_view> known;
  for (const OperatorInfo* op : operators) {
    const auto learn = [&](const auto& item) {
      if (std::ranges::find(known, item.name) == known.end()) known.emplace_back(item.name);
    };
    std::ranges::for_each(op->dimensions, learn);
    std::ranges::for_each(op->attributes, learn);
  }
  for (const auto& entry : selection.attributes()) {
    const std::string& name = entry.first;
    const auto takes_it = [&](const OperatorInfo* op) { return takes(*op, name); };
    if (std::ranges::any_of(operators, takes_it)) continue;
    throw InputError("attribute " +
                     unknown(name, known, known.empty() ? "the selected operators take none" : ""));
  }
}

// Returns the library's operators that an optional block names and that take its attributes.
std::vector<const OperatorInfo*> present_operators(const Description& library,
                                                   const Selection& block) {
  std::set<const OperatorInfo*> named;
  for (const std::string& pattern : block.values("op"))
    std::ranges::copy(operators_named(library, pattern), std::inserter(named, named.end()));
  std::vector<const OperatorInfo*> operators;
  for (const OperatorInfo& op : library.operators) {
    if (named.contains(&op) && takes_attributes(block, op)) operators.push_back(&op);
  }
  return operators;
}

bool has_route(const OperatorInfo& op, const Parameters& params) {
  return contains(op.backends, params["backend"]) && contains(op.devices, params["device"]) &&
         (!is_on_gpu(params) || (params["storage"] == "dense" && params["backend"] == "native")) &&
         std::ranges::all_of(split(params["storage"], "+"), [&](const std::string& storage) {
           return contains(op.storages, storage);
         });
}

bool fits_storage(const Parameters& params) {
  return params["storage"].find("csr") == std::string::npos ||
         results::extents_of(params["shape"]).size() == 2;
}

// Says that no shape of the selectors has an extent for each of an operator's dimensions.
std::string describe_misfit(const OperatorInfo& op, const Selection& selectors) {
  const Values names = op.dimension_names();
  return fmt::format("{} takes shapes of {}, which {} is not; give one, or use --set {}=...",
                     op.name, fmt::join(names, " x "), selectors.values("shape")[0], names[0]);
}

}  // namespace

std::vector<const OperatorInfo*> select_operators(const Description& library,
                                                  const Selection& selection) {
  std::vector<const OperatorInfo*> operators;
  for (const std::string& pattern : selection.values("op")) {
    for (const OperatorInfo* op : find_operators(library, pattern)) {
      if (std::ranges::find(operators, op) == operators.end()) operators.push_back(op);
    }
  }
  return operators;
}

std::vector<Group> expand(const Suite& suite, const Selection& selectors,
                          const Description& library) {
  const bool replaces_ops = selectors.has("op");
  std::vector<Case> cases;
  std::size_t points = 0;
  std::vector<const OperatorInfo*> selected;
  std::string misfit;
  for (const Selection& block : suite.blocks) {
    const Selection selection = block.overridden_by(selectors);
    const auto operators = at(replaces_ops ? "--op" : "suite " + suite.name, [&] {
      if (block.is_optional() && !replaces_ops) return present_operators(library, block);
      auto found = select_operators(library, selection);
      if (!replaces_ops) check_attributes(block, found);
      return found;
    });
    for (const OperatorInfo* op : operators) {
      selected.push_back(op);
      // A block with attributes is about the operators that take them, even when --op names others.
      if (replaces_ops && suite.blocks.size() > 1 && !takes_attributes(block, *op)) continue;
      const std::optional<Selection> own = selection_for(*op, suite, block, selectors);
      if (!own) {
        misfit = describe_misfit(*op, selectors);
        if (replaces_ops && contains(selectors.values("op"), op->name)) throw InputError(misfit);
        continue;
      }
      for (const Parameters& params : points_of(*own, *op)) {
        if (block.is_optional() && !(has_route(*op, params) && fits_storage(params))) continue;
        if (!fits_storage(params)) {
          throw InputError(fmt::format(
              "storage csr needs two axes, which shape {} does not have; give one like 512x512",
              params["shape"]));
        }
        check_size(++points);
        for (const std::string& mode :
             applies("mode", *op, params) ? selection.values("mode") : Values{"auto"}) {
          Case c = case_of(params.with("mode", mode));
          if (block.passes(c.name) && selectors.passes(c.name)) cases.push_back(std::move(c));
        }
      }
    }
  }
  at("--set", [&] { check_attributes(selectors, selected); });
  if (cases.empty() && points > 0) {
    throw InputError(fmt::format(
        "the filter matches no case of suite {}; it is a whole name or a glob, like 'relu/*', and "
        "`opbench list` shows the names",
        suite.name));
  }
  if (cases.empty() && !misfit.empty()) throw InputError(misfit);
  if (cases.empty()) {
    throw InputError(fmt::format(
        "the selection matches no case: {} has no kernel for these operators with this pass, dtype "
        "and request; `opbench list --ops` shows what it has",
        library.name));
  }
  return groups_of(std::move(cases));
}

}  // namespace opbench::harness
