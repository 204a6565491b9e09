#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "opbench/attribute.h"

namespace opbench::harness {

using Values = std::vector<std::string>;

inline bool contains(const Values& values, const std::string& value) {
  return std::ranges::find(values, value) != values.end();
}

inline constexpr std::array<std::string_view, 2> kDeviceNames{"cpu", "cuda"};
inline constexpr std::array<std::string_view, 3> kAlignmentNames{"aligned", "shifted", "mixed"};

// An axis, under the name that both its option and its key in a suite have.
struct Axis {
  std::string_view name;
  std::string_view help;
  std::string_view fallback;  // The list that holds when none is given.
  // The values that one item of a list stands for, as case names spell them. Throws InputError.
  Values (*parse)(const std::string& item);
};

std::span<const Axis> all_axes();

// Values for some of the axes and attributes. It stands for every combination of them.
class Selection {
 public:
  // Each text is a comma list. All throw InputError.
  void set_axis(const Axis& axis, const Values& texts);
  void set_axis(std::string_view axis, const Values& texts);
  void set_attribute(const std::string& name, const Values& texts);

  // This selection, with the axes and attributes that `other` has replaced.
  Selection overridden_by(const Selection& other) const;

  // An optional block of a suite leaves out what the library does not have, without a word.
  void set_optional(bool optional) { optional_ = optional; }
  bool is_optional() const { return optional_; }

  bool empty() const { return axes_.empty() && attributes_.empty(); }
  bool has(std::string_view axis) const { return axes_.contains(axis); }
  // Its own values, or else the axis's fallback.
  Values values(std::string_view axis) const;
  const std::map<std::string, Values>& attributes() const { return attributes_; }

 private:
  std::map<std::string, Values, std::less<>> axes_;
  std::map<std::string, Values> attributes_;
  bool optional_ = false;
};

// The selection of just the case with this name. Throws InputError.
Selection parse_case_name(const std::string& name);

// An integer if it reads as one, else a real, else text.
Attribute parse_attribute(const std::string& name, const std::string& text);

// The text that parse_attribute reads back to the same value and type.
std::string value_text(const Attribute& attribute);

}  // namespace opbench::harness
