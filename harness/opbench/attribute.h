#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "opbench/abi.h"
#include "opbench/sized.h"

namespace opbench {

// An attribute is a setting of an operator, such as a scalar operand or an axis.
struct Attribute {
  std::string name;
  std::variant<std::int64_t, double, std::string> value;

  bool operator==(const Attribute&) const = default;
};

using Attributes = std::vector<Attribute>;

// The results point into `attributes`.
inline std::vector<opbench_attribute> to_abi(const Attributes& attributes) {
  std::vector<opbench_attribute> list;
  for (const auto& [name, value] : attributes) {
    auto& entry = list.emplace_back(make_sized<opbench_attribute>());
    entry.name = name.c_str();
    entry.kind = static_cast<std::int32_t>(value.index());
    if (const auto* integer = std::get_if<std::int64_t>(&value)) entry.integer = *integer;
    if (const auto* real = std::get_if<double>(&value)) entry.real = *real;
    if (const auto* text = std::get_if<std::string>(&value)) entry.text = text->c_str();
  }
  return list;
}

inline Attributes from_abi(const opbench_attribute* const* list, std::uint32_t count) {
  Attributes attributes;
  for (std::uint32_t i = 0; i < count; ++i) {
    const opbench_attribute entry = read_sized(list[i]);
    Attribute& attribute = attributes.emplace_back(Attribute{entry.name, entry.integer});
    if (entry.kind == OPBENCH_REAL) attribute.value = entry.real;
    if (entry.kind == OPBENCH_TEXT) attribute.value = entry.text;
  }
  return attributes;
}

}  // namespace opbench
