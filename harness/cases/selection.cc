#include "harness/cases/selection.h"

#include <fmt/format.h>

#include "opbench/ops/call.h"
#include "opbench/ops/error.h"
#include "opbench/ops/settings.h"
#include "opbench/ops/sparse/pattern.h"

namespace opbench::harness {
namespace {

template <class Parse>
Values parse_lists(const Values& texts, const Parse& parse) {
  Values values;
  for (const std::string& text : texts) {
    for (const std::string& item : split(text, ",")) {
      if (item.empty()) continue;
      for (std::string& value : parse(item)) {
        if (std::ranges::find(values, value) == values.end()) values.push_back(std::move(value));
      }
    }
  }
  if (values.empty()) throw InputError("the list is empty; give at least one value");
  return values;
}

// A library may have an attribute with the name of a later axis, such as layout=nhwc.
bool is_axis(const std::string& key, const std::string& value) {
  const Axis* axis = find_axis(key);
  if (axis == nullptr || !contains(results::with_later_axes({}), key)) return axis != nullptr;
  try {
    return !axis->parse(value).empty();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

void Selection::set_axis(std::string_view axis, const Values& texts) {
  axes_[std::string(axis)] = parse_lists(texts, find_axis(axis)->parse);
}

void Selection::set_attribute(const std::string& name, const Values& texts) {
  attributes_[name] = parse_lists(texts, [&](const std::string& item) {
    if (item.find('/') != std::string::npos) {
      throw InputError(
          fmt::format("\"{}\" holds a slash, which divides the parts of a case name", item));
    }
    return Values{value_text(parse_attribute(name, item))};
  });
}

void Selection::set_filter(const Values& globs) {
  filter_.clear();
  // Spaces at the ends may be a slip, or part of a name.
  for (const std::string& glob : globs) filter_.insert(filter_.end(), {trim(glob), glob});
  if (filter_.empty() || contains(filter_, ""))
    throw InputError("it is empty; give a case's name, or a glob like 'BM_sort/*'");
}

bool Selection::passes(const std::string& case_name) const {
  if (filter_.empty()) return true;
  std::string timed = case_name;
  if (const std::size_t begin = timed.rfind("/metric="); begin != std::string::npos)
    timed.erase(begin, timed.find('/', begin + 1) - begin);
  return std::ranges::any_of(filter_, [&](const std::string& glob) {
    return matches(glob, case_name) || matches(glob, timed);
  });
}

Selection Selection::without(const Values& names) const {
  const auto is_named = [&](const auto& entry) {
    return std::ranges::count(names, lower(entry.first), lower) > 0;
  };
  Selection result = *this;
  std::erase_if(result.axes_, is_named);
  std::erase_if(result.attributes_, is_named);
  return result;
}

Selection Selection::overridden_by(const Selection& other) const {
  Selection result = other;
  result.optional_ = optional_ || other.optional_;
  if (other.filter_.empty()) result.filter_ = filter_;
  result.axes_.insert(axes_.begin(), axes_.end());
  for (const auto& ours : attributes_) {
    const auto replaces = [&](const auto& theirs) {
      return lower(theirs.first) == lower(ours.first);
    };
    if (std::ranges::none_of(other.attributes_, replaces)) result.attributes_.insert(ours);
  }
  return result;
}

Values Selection::values(std::string_view axis) const {
  if (const auto found = axes_.find(axis); found != axes_.end()) return found->second;
  return split(find_axis(axis)->fallback, ",");
}

Selection parse_case_name(const std::string& name) {
  const Values parts = split(name, "/");
  const auto by_position = static_cast<std::size_t>(
      std::ranges::count(all_axes(), Axis::Naming::kByPosition, &Axis::naming));
  Selection selection;
  for (std::size_t i = 0; i < std::max(parts.size(), by_position); ++i) {
    const Values sides = i < parts.size() ? split(parts[i], "=") : Values();
    if (parts.size() < by_position || (i >= by_position && sides.size() != 2)) {
      throw InputError(
          fmt::format("\"{}\" is not a case's name, like relu/forward/float32/784/never; `opbench "
                      "list` shows them",
                      name));
    }
    if (i < by_position) {
      selection.set_axis(all_axes()[i].key, {parts[i]});
    } else if (is_axis(lower(sides[0]), sides[1])) {
      selection.set_axis(lower(sides[0]), {sides[1]});
    } else {
      selection.set_attribute(sides[0], {sides[1]});
    }
  }
  return selection;
}

Attribute parse_attribute(const std::string& name, const std::string& text) {
  if (const auto integer = parse_number<std::int64_t>(text)) return {name, *integer};
  if (const auto real = parse_number<double>(text)) return {name, *real};
  return {name, text};
}

std::string value_text(const Attribute& attribute) {
  const std::string text =
      std::visit([](const auto& value) { return fmt::to_string(value); }, attribute.value);
  const bool looks_integer = text.find_first_not_of("-0123456789") == std::string::npos;
  return looks_integer && std::holds_alternative<double>(attribute.value) ? text + ".0" : text;
}

}  // namespace opbench::harness
