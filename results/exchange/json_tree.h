#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace opbench::results {

// What is wrong with a text, and at which byte.
class Malformed : public std::runtime_error {
 public:
  Malformed(std::size_t at, const std::string& problem) : std::runtime_error(problem), offset(at) {}

  std::size_t offset;
};

// A JSON value that knows where it starts, and whether its end was reached.
struct Json {
  enum class Kind { kNull, kFlag, kNumber, kText, kList, kObject };

  Kind kind = Kind::kNull;
  bool is_whole = true;
  std::size_t offset = 0;
  std::string key = {};  // If it is a member.
  double number = 0;     // Of a flag, 0 or 1.
  std::string text = {};
  std::vector<Json> items = {};

  // Null if there is no such member.
  const Json& operator[](std::string_view name) const;

  // A number, also in quotes. Absent for null; throws Malformed for anything else.
  std::optional<double> as_number() const;
  bool is_true() const;
};

// Bare NaN and Infinity are numbers. A text that just stops gives what it holds. Throws Malformed.
Json parse_json(std::string_view text);

}  // namespace opbench::results
