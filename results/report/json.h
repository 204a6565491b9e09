#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "results/report/table.h"

namespace opbench::results {

struct JsonObject {
  std::vector<std::string> names;
  std::vector<Cell> values;
};

// This is a member of a JSON object. A table becomes an array with an object for each row.
using Member = std::pair<std::string, std::variant<Cell, Table, JsonObject>>;

std::string to_json_value(const Cell& value);

// Returns one object, with a line for each member and row. A number that is not finite is null.
std::string to_json(const std::vector<Member>& members);

}  // namespace opbench::results
