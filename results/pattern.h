#pragma once

#include <fnmatch.h>

#include <string>

namespace opbench::results {

// Whether a shell pattern matches, in any letter case, where `*` crosses `/`.
inline bool matches(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), FNM_CASEFOLD) == 0;
}

}  // namespace opbench::results
