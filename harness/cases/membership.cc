#include "harness/cases/membership.h"

#include <algorithm>

#include <fmt/format.h>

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

bool lies_on(const Selection& selection, std::string_view axis, const Axes& axes,
             const Texts& texts) {
  const Values values = selection.values(axis);
  if (axis == "op") {
    return std::ranges::any_of(values,
                               [&](const std::string& glob) { return matches(glob, axes.op); });
  }
  if (axis == "density")
    return axes.storage == "dense" || contains(values, fmt::to_string(axes.density));
  return contains(values, texts.at(axis));
}

bool has_attributes(const Selection& selection, const Axes& axes) {
  return std::ranges::all_of(selection.attributes(), [&](const auto& attribute) {
    const auto found = axes.attributes.find(attribute.first);
    return found != axes.attributes.end() && contains(attribute.second, found->second);
  });
}

template <class Item>
void add_missing(std::vector<Item>& items, const std::vector<Item>& more) {
  for (const Item& item : more) {
    if (std::ranges::find(items, item) == items.end()) items.push_back(item);
  }
}

}  // namespace

bool admits(const Selection& selection, const Axes& axes) {
  const Texts texts = texts_of(axes);
  return has_attributes(selection, axes) && std::ranges::all_of(all_axes(), [&](const Axis& axis) {
           return !selection.has(axis.name) || lies_on(selection, axis.name, axes, texts);
         });
}

bool would_select(const Suite& suite, const Selection& selectors, const Axes& axes) {
  const Texts texts = texts_of(axes);
  return std::ranges::any_of(suite.blocks, [&](const Selection& block) {
    const Selection selection = block.overridden_by(selectors);
    return axes.attributes.size() == selection.attributes().size() &&
           has_attributes(selection, axes) &&
           std::ranges::all_of(all_axes(), [&](const Axis& axis) {
             return lies_on(selection, axis.name, axes, texts);
           });
  });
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
