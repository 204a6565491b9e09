#include "harness/cases/membership.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/cases/matching.h"
#include "harness/cases/words.h"

namespace opbench::harness {
namespace {

using results::Axes;

// The case's value on every axis but op and density.
using Texts = std::map<std::string_view, std::string>;

Texts texts_of(const Axes& axes) {
  return {{"pass", axes.pass},
          {"dtype", axes.dtype},
          {"shape", axes.shape},
          {"mode", axes.mode},
          {"threads", std::to_string(axes.threads)},
          {"request", axes.request},
          {"device", axes.device},
          {"alignment", axes.alignment},
          {"storage", axes.storage},
          {"backend", axes.backend},
          {"policy", axes.policy},
          {"cache", axes.cache}};
}

// A known case, with what the library says of its operator, or else with what the case itself
// shows.
class Member {
 public:
  Member(const Axes& axes, const Description& library)
      : axes_(axes), texts_(texts_of(axes)), library_(library) {
    const auto found = std::ranges::find(library.operators, axes.op, &OperatorInfo::name);
    if (found != library.operators.end()) {
      op_ = &*found;
      return;
    }
    guess_ = {.name = axes.op,
              .parallel = axes.mode != "auto" || axes.policy != Axes().policy,
              .devices = {axes.device}};
    for (const auto& entry : axes.attributes) guess_.attributes.push_back({entry.first, ""});
  }

  bool is_known() const { return op_ != nullptr; }
  const OperatorInfo& op() const { return op_ != nullptr ? *op_ : guess_; }

  bool is_named_by(const std::string& pattern) const {
    if (op_ == nullptr) return matches(pattern, axes_.op);
    return std::ranges::count(operators_named(library_, pattern), op_) > 0;
  }

  bool lies_on(const Selection& selection, std::string_view axis) const {
    const Values values = axis == "device" ? devices_for(selection, op()) : selection.values(axis);
    if (axis == "op")
      return std::ranges::any_of(values, [&](const std::string& v) { return is_named_by(v); });
    if (axis == "density")
      return axes_.storage == "dense" || contains(values, fmt::to_string(axes_.density));
    if (axis == "mode" && axes_.mode == "auto" && !has_modes(op(), axes_)) return true;
    return (axis == "policy" && !op().parallel) || contains(values, texts_.at(axis));
  }

  // With `exactly`, what the selection does not set must be at its default.
  bool has_attributes(const Selection& selection, bool exactly) const {
    const std::map<std::string, Values> settings = settings_for(selection, op());
    for (const auto& [name, values] : settings) {
      const auto given = axes_.attributes.find(name);
      if (!contains(values, given == axes_.attributes.end()
                                ? value_text(*find_attribute(op(), name))
                                : given->second))
        return false;
    }
    return !exactly || std::ranges::all_of(axes_.attributes, [&](const auto& entry) {
      // An attribute that the operator has lost is known only by the case.
      const auto is_it = [&](const auto& set) {
        return lower(set.first) == lower(entry.first) && contains(set.second, entry.second);
      };
      return std::ranges::any_of(selection.attributes(), is_it);
    });
  }

 private:
  const Axes& axes_;
  Texts texts_;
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

bool admits(const Selection& selection, const Axes& axes, const Description& library) {
  const Member member(axes, library);
  // Here an attribute narrows the cases, so it leaves out the operators that lack it.
  return takes_attributes(selection, member.op()) && member.has_attributes(selection, false) &&
         std::ranges::all_of(all_axes(), [&](const Axis& axis) {
           return !selection.has(axis.name) || member.lies_on(selection, axis.name);
         });
}

bool would_select(const Suite& suite, const Selection& selectors, const Axes& axes,
                  const Description& library) {
  const Member member(axes, library);
  return std::ranges::any_of(suite.blocks, [&](const Selection& block) {
    const bool needs_attributes =
        selectors.has("op") ? suite.blocks.size() > 1 : block.is_optional();
    if (needs_attributes && member.is_known() && !takes_attributes(block, member.op()))
      return false;
    const Selection selection = block.overridden_by(selectors);
    return member.has_attributes(selection, true) &&
           std::ranges::all_of(
               all_axes(), [&](const Axis& axis) { return member.lies_on(selection, axis.name); });
  });
}

bool is_asked_for(const Suite& suite, const Selection& selectors, const Axes& axes,
                  const Description& library) {
  const Member member(axes, library);
  const auto names_it = [&](const Selection& selection) {
    return !settings_for(selection, member.op()).empty() ||
           std::ranges::any_of(selection.values("op"), [&](const std::string& pattern) {
             return !is_glob(pattern) && member.is_named_by(pattern);
           });
  };
  return names_it(selectors) ||
         (!selectors.has("shape") && std::ranges::any_of(suite.blocks, names_it));
}

bool offers(const Description& library, const Axes& axes) {
  const auto op = std::ranges::find(library.operators, axes.op, &OperatorInfo::name);
  return op != library.operators.end() &&
         contains(axes.pass == "forward" ? op->forward_dtypes : op->backward_dtypes, axes.dtype) &&
         contains(op->requests, axes.request) && (op->parallel || axes.mode == "auto") &&
         std::ranges::all_of(axes.attributes, [&](const auto& attribute) {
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
