#pragma once

#include <string>

namespace opbench::results {

// Returns the HTML of the site's one page, with its style, its code and these data scripts inside.
// The title is all that shows where scripts may not run.
std::string page_around(const std::string& scripts, const std::string& title = "Benchmark history");

}  // namespace opbench::results
