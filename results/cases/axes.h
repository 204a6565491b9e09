#pragma once

#include <functional>
#include <span>
#include <string>

#include "results/cases/words.h"

namespace opbench::results {

// An axis is one way in which cases differ. Its option, its key in a suite, its part of a case's
// name, its column and its JSON member all follow from its row.
struct Axis {
  // A case's name holds "/value" always, "/key=value" off the default, or "/key=value" if set.
  enum class Naming { kByPosition, kUnlessDefault, kWhenSet };
  enum class Type { kText, kInteger, kReal };

  std::string key;
  Naming naming;
  std::string fallback;  // This comma-separated list is the default.
  std::string help;
  // Returns the values that one item of a list stands for, or throws InputError.
  std::function<Values(const std::string& item)> parse;
  Type type = Type::kText;
  Values choices = {};  // A shell offers these values. If there are none, it offers the default.
};

// The axes are in the order of a case's name.
std::span<const Axis> all_axes();

// Returns null if no axis has the key.
const Axis* find_axis(std::string_view key);

// Returns `columns`, whose order a release has fixed, followed by the axes that were added since.
Values with_later_axes(Values columns);

// Reads a value of the axis `idle`. Throws InputError.
double idle_ns(const std::string& text);

// A metric is what a sample measures. The axis `metric` chooses it, and less is better.
std::string unit_of_metric(const std::string& metric);

}  // namespace opbench::results
