#pragma once

#include <string>
#include <vector>

#include "results/report/json.h"

namespace opbench::results {

// Returns a script that hands the members to the page under a key. A page that is opened from a
// file may load scripts, but may not fetch data. The script is safe inside an HTML element.
//
// A table is written by columns. A column that repeats itself has each value once, and then how
// often it comes in a row. Reals below 1000 keep four digits, and the others are rounded.
std::string data_script(const std::string& key, const std::vector<Member>& members);

}  // namespace opbench::results
