#pragma once

#include <string>

// These functions read Build::compiler. A library records "GCC 12.2.0" or "Debian Clang 14.0.6", a
// program the lines of its .comment section, and a script nothing.
namespace opbench::results {

// Returns "GCC", "Clang", "Intel" and so on, or empty text if the compiler is unknown.
std::string compiler_family(const std::string& recorded);

// Returns a name like "GCC 12.2.0", without a distribution's suffix, or empty text if the compiler
// is unknown. A program with parts from two releases gets "GCC 11.3.0 and 12.2.0".
std::string compiler_name(const std::string& recorded);

// Returns "the likely cause is the compiler, which changed from GCC 12.2.0 to GCC 13.3.0", or empty
// text unless both compilers are known and differ.
std::string blame_compiler(const std::string& baseline, const std::string& candidate);

// Returns whether both are known, and differ in family or release.
bool are_other_compilers(const std::string& first, const std::string& second);

}  // namespace opbench::results
