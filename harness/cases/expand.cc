#include "harness/cases/expand.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "harness/cases/matching.h"
#include "harness/cases/shapes.h"
#include "harness/cases/words.h"

namespace opbench::harness {
namespace {

constexpr std::size_t kMaxGroups = 1'000'000;

void check_size(std::size_t groups) {
  if (groups > kMaxGroups) throw InputError("the selection holds over a million cases; narrow it");
}

// Replaces each point with one for each value, which `assign` puts into it.
template <class Assign>
void vary(std::vector<Axes>& points, const Values& values, const Assign& assign) {
  check_size(points.size() * values.size());
  std::vector<Axes> varied;
  for (const Axes& point : points) {
    for (const std::string& value : values) assign(varied.emplace_back(point), value);
  }
  points = std::move(varied);
}

std::vector<Axes> points_of(const Selection& selection, const OperatorInfo& op) {
  std::vector<Axes> points(1);
  points[0].op = op.name;
  const auto vary_text = [&](std::string_view axis, std::string Axes::*member) {
    vary(points, selection.values(axis),
         [&](Axes& axes, const std::string& v) { axes.*member = v; });
  };
  vary_text("pass", &Axes::pass);
  vary_text("dtype", &Axes::dtype);
  vary_text("request", &Axes::request);
  std::erase_if(points, [&](const Axes& axes) {
    return !contains(axes.pass == "forward" ? op.forward_dtypes : op.backward_dtypes, axes.dtype) ||
           !contains(op.requests, axes.request);
  });
  vary(points, selection.values("shape"), [](Axes& axes, const std::string& shape) {
    axes.shape = shape;
    axes.elements = parse_shape(shape).elements();
  });
  vary(points, selection.values("threads"),
       [](Axes& axes, const std::string& threads) { axes.threads = std::stoi(threads); });
  vary(points, devices_for(selection, op),
       [](Axes& axes, const std::string& device) { axes.device = device; });
  vary_text("alignment", &Axes::alignment);
  vary_text("storage", &Axes::storage);
  vary(points, selection.values("density"), [](Axes& axes, const std::string& density) {
    if (axes.storage != "dense") axes.density = parse_number<double>(density).value();
  });
  vary_text("backend", &Axes::backend);
  if (op.parallel) vary_text("policy", &Axes::policy);
  vary_text("cache", &Axes::cache);
  for (const auto& [name, values] : settings_for(selection, op)) {
    const Attribute* fallback = find_attribute(op, name);
    vary(points, values, [&](Axes& axes, const std::string& value) {
      if (value != value_text(*fallback)) axes.attributes[fallback->name] = value;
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
    for (const Attribute& attribute : op->attributes) {
      if (std::ranges::find(known, attribute.name) == known.end())
        known.emplace_back(attribute.name);
    }
  }
  for (const auto& entry : selection.attributes()) {
    const std::string& name = entry.first;
    const auto takes_it = [&](const OperatorInfo* op) {
      return find_attribute(*op, name) != nullptr;
    };
    if (std::ranges::any_of(operators, takes_it)) continue;
    throw InputError("attribute " +
                     unknown(name, known, known.empty() ? "the selected operators take none" : ""));
  }
}

// Of an optional block: the operators of its own that the library has.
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

bool has_route(const OperatorInfo& op, const Axes& axes) {
  return contains(op.backends, axes.backend) && contains(op.devices, axes.device) &&
         (!is_on_gpu(axes) || (axes.storage == "dense" && axes.backend == "native")) &&
         std::ranges::all_of(split(axes.storage, "+"), [&](const std::string& storage) {
           return contains(op.storages, storage);
         });
}

bool fits_storage(const Axes& axes) {
  return axes.storage.find("csr") == std::string::npos || parse_shape(axes.shape).rank() == 2;
}

class Groups {
 public:
  void add(const Axes& axes, const Values& modes) {
    const auto [slot, is_new] = index_.emplace(case_name(axes), groups_.size());
    if (is_new) groups_.push_back({axes, {}});
    check_size(groups_.size());
    Values& known = groups_[slot->second].modes;
    for (const std::string& mode : modes) {
      if (!contains(known, mode)) known.push_back(mode);
    }
  }

  std::vector<Group> take() { return std::move(groups_); }

 private:
  std::unordered_map<std::string, std::size_t> index_;
  std::vector<Group> groups_;
};

}  // namespace

Axes Group::with_mode(const std::string& mode) const {
  Axes result = axes;
  result.mode = mode;
  return result;
}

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
  Groups groups;
  std::vector<const OperatorInfo*> selected;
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
      for (const Axes& axes : points_of(selection, *op)) {
        if (block.is_optional() && !(has_route(*op, axes) && fits_storage(axes))) continue;
        if (!fits_storage(axes)) {
          throw InputError(fmt::format(
              "storage csr needs two axes, which shape {} does not have; give one like 512x512",
              axes.shape));
        }
        groups.add(axes, has_modes(*op, axes) ? selection.values("mode") : Values{"auto"});
      }
    }
  }
  at("--set", [&] { check_attributes(selectors, selected); });
  std::vector<Group> result = groups.take();
  if (result.empty()) {
    throw InputError(fmt::format(
        "the selection matches no case: {} has no kernel for these operators with this pass, dtype "
        "and request; `opbench list --ops` shows what it has",
        library.name));
  }
  return result;
}

std::vector<Axes> cases_of(const std::vector<Group>& groups) {
  std::vector<Axes> cases;
  for (const Group& group : groups) {
    for (const std::string& mode : group.modes) cases.push_back(group.with_mode(mode));
  }
  return cases;
}

std::vector<Group> groups_of(const std::vector<Axes>& cases) {
  Groups groups;
  for (Axes axes : cases) {
    const std::string mode = std::exchange(axes.mode, "");
    groups.add(axes, {mode});
  }
  return groups.take();
}

}  // namespace opbench::harness
