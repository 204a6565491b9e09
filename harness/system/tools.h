#pragma once

#include <string>
#include <vector>

// These are the programs that counting and explaining rely on: Valgrind, and those of binutils.
namespace opbench::harness {

// Returns text that names the package to install, or empty text if the tool is there.
std::string lack_of(const std::string& tool);

// Returns a tool's standard output. Throws std::runtime_error if it is missing or fails.
std::string run_tool(const std::vector<std::string>& words);

}  // namespace opbench::harness
