#pragma once

#include <string>

namespace opbench::results {

std::string random_uuid();

// The same text always gives the same UUID.
std::string uuid_of_text(const std::string& text);

}  // namespace opbench::results
