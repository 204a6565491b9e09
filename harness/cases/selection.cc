#include "harness/cases/selection.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/shapes.h"
#include "harness/cases/words.h"
#include "opbench/ops/call.h"
#include "opbench/ops/error.h"
#include "opbench/ops/settings.h"
#include "opbench/ops/sparse/pattern.h"

namespace opbench::harness {
namespace {

constexpr int kMaxThreads = 1024;
constexpr std::array<std::string_view, 4> kBackendNames{"native", "onednn", "auto", "unfused"};
constexpr std::array<std::string_view, 2> kCacheNames{"warm", "cold"};

template <const auto& Names>
Values one_of(const std::string& item) {
  return {std::string(Names[choose(item, Names)])};
}

Values as_it_is(const std::string& item) { return {item}; }

Values shapes(const std::string& item) {
  Values values;
  for (const ops::Shape& shape : parse_shapes(item)) values.push_back(to_string(shape));
  return values;
}

Values mode(const std::string& item) {
  const std::string word = lower(item);
  if (word == "alwaysomp" || word == "neveromp") return {word.substr(0, word.size() - 3)};
  return one_of<ops::kModeNames>(item);
}

Values threads(const std::string& item) {
  const auto count = parse_number<int>(item);
  if (!count || *count < 0 || *count > kMaxThreads) {
    throw InputError(fmt::format("\"{}\" is not a thread count; use 1 to {}, or 0 for the default",
                                 item, kMaxThreads));
  }
  return {std::to_string(*count)};
}

Values storage(const std::string& item) {
  Values parts;
  for (const std::string& part : split(item, "+"))
    parts.push_back(one_of<ops::kStorageNames>(part)[0]);
  if (std::ranges::count(parts, parts[0]) == std::ssize(parts)) return {parts[0]};
  return {fmt::to_string(fmt::join(parts, "+"))};
}

Values density(const std::string& item) {
  const bool percent = item.ends_with('%');
  const double share =
      parse_number<double>(trim(item.substr(0, item.size() - (percent ? 1 : 0)))).value_or(-1) /
      (percent ? 100 : 1);
  if (!(share >= 0 && share <= 1)) {
    throw InputError(
        fmt::format("\"{}\" is not a density; use a share from 0 to 1, like 0.01", item));
  }
  return {fmt::format("{:.12g}", share)};
}

Values policy(const std::string& item) {
  try {
    return {to_string(ops::parse_policy(item))};
  } catch (const ops::Error& error) {
    throw InputError(error.what());
  }
}

constexpr std::array kAxes{
    Axis{"op", "operators, by name, alias or glob", "*", as_it_is},
    Axis{"pass", "forward, backward", "forward,backward", one_of<ops::kPassNames>},
    Axis{"dtype", "float16, bfloat16, float32, float64, int8, uint8, int32, int64, bool", "float32",
         one_of<ops::kDTypeNames>},
    Axis{"shape", "784, 1x3x28x28, or a range that doubles: 2^6..2^22", "784,28800,307200", shapes},
    Axis{"mode", "always, auto, never (or AlwaysOMP, Auto, NeverOMP)", "always,auto,never", mode},
    Axis{"threads", "sizes of the OpenMP team; 0 is every usable core", "0", threads},
    Axis{"request", "write, inplace, add, null", "write", one_of<ops::kRequestNames>},
    Axis{"device", "cpu, cuda", "cpu", one_of<kDeviceNames>},
    Axis{"alignment", "aligned, shifted, mixed", "aligned", one_of<kAlignmentNames>},
    Axis{"storage", "dense, row_sparse, csr, or one for each input: dense+csr", "dense", storage},
    Axis{"density", "the stored share of a sparse input", "0.01", density},
    Axis{"backend", "native, onednn, auto, unfused", "native", one_of<kBackendNames>},
    Axis{"policy", "auto's rule: ours, linear (MXNet's), grain:N (PyTorch's)", "ours", policy},
    Axis{"cache", "warm, or cold: tensors leave the caches before each call", "warm",
         one_of<kCacheNames>},
};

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

}  // namespace

std::span<const Axis> all_axes() { return kAxes; }

void Selection::set_axis(const Axis& axis, const Values& texts) {
  axes_[std::string(axis.name)] = parse_lists(texts, axis.parse);
}

void Selection::set_axis(std::string_view axis, const Values& texts) {
  set_axis(*std::ranges::find(kAxes, axis, &Axis::name), texts);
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

Selection Selection::overridden_by(const Selection& other) const {
  Selection result = other;
  result.optional_ = optional_ || other.optional_;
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
  return split(std::ranges::find(kAxes, axis, &Axis::name)->fallback, ",");
}

Selection parse_case_name(const std::string& name) {
  constexpr std::size_t kNamedAxes = 5;
  const Values parts = split(name, "/");
  const auto reject = [&] {
    throw InputError(
        fmt::format("\"{}\" is not a case's name, like relu/forward/float32/784/never; `opbench "
                    "list` shows them",
                    name));
  };
  if (parts.size() < kNamedAxes) reject();
  Selection selection;
  for (std::size_t i = 0; i < kNamedAxes; ++i) selection.set_axis(kAxes[i], {parts[i]});
  for (std::size_t i = kNamedAxes; i < parts.size(); ++i) {
    const Values sides = split(parts[i], "=");
    if (sides.size() != 2) reject();
    const std::string key = lower(sides[0]);
    if (const auto* axis = std::ranges::find(kAxes, key, &Axis::name); axis != kAxes.end()) {
      selection.set_axis(*axis, {sides[1]});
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
