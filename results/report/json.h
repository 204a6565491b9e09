#pragma once

#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "results/report/table.h"

namespace opbench::results {

// An object within the object.
struct Record {
  std::vector<std::string> names;
  std::vector<Cell> values;
};

// A member of a JSON object. A table is an array with an object for each row.
using Member = std::pair<std::string, std::variant<Cell, Table, Record>>;

// One object, with a line for each member and each row. A number that is not finite is null.
std::string to_json(const std::vector<Member>& members);

}  // namespace opbench::results
