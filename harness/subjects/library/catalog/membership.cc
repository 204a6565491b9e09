#include "harness/subjects/library/catalog/membership.h"

#include <algorithm>

#include "harness/subjects/library/catalog/dimensions.h"
#include "harness/subjects/library/catalog/matching.h"

namespace opbench::harness {
namespace {

// This joins a known case to its operator's description, which is guessed if the library lacks it.
class Member {
 public:
  Member(const Parameters& params, const Description& library)
      : params_(params), library_(library) {
    const auto found = std::ranges::find(library.operators, params["op"], &OperatorInfo::name);
    if (found != library.operators.end()) {
      op_ = &*found;
      return;
    }
    guess_ = {.name = params["op"],
              .parallel = params["mode"] != "auto" || !params.is_default("policy"),
              .devices = {params["device"]}};
    for (const auto& entry : params.attributes) guess_.attributes.push_back({entry.first, ""});
    for (const auto& [name, extent] : params.sizes()) guess_.dimensions.push_back({name, {extent}});
  }

  bool is_known() const { return op_ != nullptr; }
  const OperatorInfo& op() const { return op_ != nullptr ? *op_ : guess_; }

  bool is_named_by(const std::string& pattern) const {
    if (op_ == nullptr) return matches(pattern, params_["op"]);
    return std::ranges::count(operators_named(library_, pattern), op_) > 0;
  }

  bool lies_on(const Selection& selection, const std::string& axis) const {
    const Values values = values_for(selection, op(), axis);
    if (axis == "op")
      return std::ranges::any_of(values, [&](const std::string& v) { return is_named_by(v); });
    return contains(values, params_[axis]) ||
           (!applies(axis, op(), params_) && (axis != "mode" || params_[axis] == "auto"));
  }

  // With `exactly`, an attribute that the selection does not set must be at its default.
  bool has_attributes(const Selection& selection, bool exactly) const {
    const std::map<std::string, Values> settings = settings_for(selection, op());
    for (const auto& [name, values] : settings) {
      const auto given = params_.attributes.find(name);
      if (!contains(values, given == params_.attributes.end()
                                ? value_text(*find_attribute(op(), name))
                                : given->second))
        return false;
    }
    return !exactly || std::ranges::all_of(params_.attributes, [&](const auto& entry) {
      // The operator may have lost the attribute, so the case's own name for it is compared.
      const auto is_it = [&](const auto& set) {
        return lower(set.first) == lower(entry.first) && contains(set.second, entry.second);
      };
      return std::ranges::any_of(selection.attributes(), is_it);
    });
  }

  bool has_sizes(const Selection& selection) const {
    return std::ranges::all_of(params_.sizes(), [&](const auto& size) {
      const Dimension* dimension = find_dimension(op(), size.first);
      if (dimension == nullptr) return true;
      const std::vector<std::int64_t> set = extents_for(selection, op(), *dimension);
      return set.empty() || std::ranges::count(set, size.second) > 0;
    });
  }

 private:
  const Parameters& params_;
  const Description& library_;
  const OperatorInfo* op_ = nullptr;
  OperatorInfo guess_;
};

template <class Item>
void add_missing(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::find(items, item) == items.end()) items.push_back(item);
  }
}

}  // namespace

bool admits(const Selection& selection, const Parameters& params, const Description& library) {
  const Member member(params, library);
  // Here an attribute narrows the cases, so it leaves out the operators that lack it.
  return takes_attributes(selection, member.op()) && member.has_attributes(selection, false) &&
         member.has_sizes(selection) && std::ranges::all_of(all_axes(), [&](const Axis& axis) {
           return !selection.has(axis.key) || member.lies_on(selection, axis.key);
         });
}

bool would_select(const Suite& suite, const Selection& selectors, const Parameters& params,
                  const Description& library) {
  const Member member(params, library);
  return std::ranges::any_of(suite.blocks, [&](const Selection& block) {
    const bool needs_attributes =
        selectors.has("op") ? suite.blocks.size() > 1 : block.is_optional();
    if (needs_attributes && member.is_known() && !takes_attributes(block, member.op()))
      return false;
    const std::optional<Selection> own = selection_for(member.op(), suite, block, selectors);
    return own && block.passes(case_name(params)) && member.has_attributes(*own, true) &&
           std::ranges::all_of(all_axes(),
                               [&](const Axis& axis) { return member.lies_on(*own, axis.key); });
  });
}

bool is_asked_for(const Suite& suite, const Selection& selectors, const Parameters& params,
                  const Description& library) {
  const Member member(params, library);
  const auto names_it = [&](const Selection& selection) {
    const auto sets_it = [&](const auto& entry) { return takes(member.op(), entry.first); };
    return std::ranges::any_of(selection.attributes(), sets_it) ||
           std::ranges::any_of(selection.values("op"), [&](const std::string& pattern) {
             return !is_glob(pattern) && member.is_named_by(pattern);
           });
  };
  return names_it(selectors) ||
         (!selectors.has("shape") && std::ranges::any_of(suite.blocks, names_it));
}

bool offers(const Description& library, const Parameters& params) {
  const auto op = std::ranges::find(library.operators, params["op"], &OperatorInfo::name);
  return op != library.operators.end() && has_kernel(*op, params) &&
         op->dimension_names() == params.dimensions && (op->parallel || params["mode"] == "auto") &&
         std::ranges::all_of(params.attributes, [&](const auto& attribute) {
           return std::ranges::count(op->attributes, attribute.first, &Attribute::name) > 0;
         });
}

Description merge(Description first, const Description& second) {
  for (const OperatorInfo& theirs : second.operators) {
    const auto ours = std::ranges::find(first.operators, theirs.name, &OperatorInfo::name);
    if (ours == first.operators.end()) {
      first.operators.push_back(theirs);
      continue;
    }
    ours->parallel = ours->parallel || theirs.parallel;
    add_missing(ours->aliases, theirs.aliases);
    add_missing(ours->forward_dtypes, theirs.forward_dtypes);
    add_missing(ours->backward_dtypes, theirs.backward_dtypes);
    add_missing(ours->requests, theirs.requests);
    add_missing(ours->devices, theirs.devices);
    add_missing(ours->storages, theirs.storages);
    add_missing(ours->backends, theirs.backends);
    add_missing(ours->attributes, theirs.attributes);
  }
  return first;
}

}  // namespace opbench::harness
