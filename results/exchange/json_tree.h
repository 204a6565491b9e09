#pragma once

#include <istream>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace opbench::results {

// This error says what is wrong with a text, and at which byte.
class Malformed : public std::runtime_error {
 public:
  Malformed(std::size_t at, const std::string& problem) : std::runtime_error(problem), offset(at) {}

  std::size_t offset;
};

// This JSON value knows where it starts, and whether its end was reached.
struct Json {
  enum class Kind { kNull, kFlag, kNumber, kText, kList, kObject };

  Kind kind = Kind::kNull;
  bool is_whole = true;
  std::size_t offset = 0;
  std::string key = {};  // Only a member of an object has a key.
  double number = 0;     // A flag has 0 or 1 here.
  std::string text = {};
  std::vector<Json> items = {};
  // The numbers in a list called "data" are here, and are no items. pytest-benchmark has millions.
  std::vector<double> rounds = {};

  // Returns a null value if there is no such member.
  const Json& operator[](std::string_view name) const;
  // Returns a null value past the end of a list.
  const Json& at(std::size_t index) const;

  // Returns a number, even one in quotes, or nothing for null. Anything else throws Malformed.
  std::optional<double> as_number() const;
  bool is_true() const;
};

// Bare NaN and Infinity are numbers. A cut-off text gives what it holds. Bad JSON throws Malformed.
// The JSON is the text, and then what `rest` still holds.
Json parse_json(std::string_view text, std::istream* rest = nullptr);

}  // namespace opbench::results
