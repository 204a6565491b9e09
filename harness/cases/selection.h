#pragma once

#include <map>
#include <string>
#include <string_view>

#include "harness/names.h"
#include "opbench/attribute.h"

namespace opbench::harness {

// A selection holds values for some axes and attributes. It stands for every combination of them.
class Selection {
 public:
  // Each text is a comma list. Both functions throw InputError for a bad value.
  void set_axis(std::string_view axis, const Values& texts);
  void set_attribute(const std::string& name, const Values& texts);

  // A case passes if its name matches one of the globs, with or without its metric, or if there are
  // none. A name may hold commas, so these are not comma lists.
  void set_filter(const Values& globs);
  bool passes(const std::string& case_name) const;

  // Returns a copy in which the axes, attributes and filter of `other` replace this selection's.
  Selection overridden_by(const Selection& other) const;

  // Returns a copy that lacks the axes and attributes of these names.
  Selection without(const Values& names) const;

  // An optional block of a suite silently leaves out what the library does not have.
  void set_optional(bool optional) { optional_ = optional; }
  bool is_optional() const { return optional_; }

  bool empty() const { return axes_.empty() && attributes_.empty() && filter_.empty(); }
  // The metric is none, since a program's cases have one too.
  bool has_parameters() const {
    return axes_.size() > axes_.count("metric") || !attributes_.empty();
  }
  bool has(std::string_view axis) const { return axes_.contains(axis); }
  // Returns the selection's values for an axis, or else the axis's fallback.
  Values values(std::string_view axis) const;
  const std::map<std::string, Values>& attributes() const { return attributes_; }

 private:
  std::map<std::string, Values, std::less<>> axes_;
  std::map<std::string, Values> attributes_;
  Values filter_;
  bool optional_ = false;
};

// Returns the selection that holds only the case with this name. Throws InputError.
Selection parse_case_name(const std::string& name);

// The value becomes an integer if the text reads as one, else a real, and else it stays text.
Attribute parse_attribute(const std::string& name, const std::string& text);

// Returns the text that parse_attribute() reads back to the same value and type.
std::string value_text(const Attribute& attribute);

}  // namespace opbench::harness
