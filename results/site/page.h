#pragma once

#include <string>

namespace opbench::results {

// Returns the HTML of the site's one page, with its style, its code and these data scripts inside.
std::string page_around(const std::string& scripts);

}  // namespace opbench::results
