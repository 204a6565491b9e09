#pragma once

#include <filesystem>
#include <string>

#include "harness/process/subprocess.h"

// These run a build's shell command quietly. They return empty text, or else one line that says how
// it failed, with the telling parts of its output.
namespace opbench::harness {

// Throws Interrupted, once the command has been ended.
std::string run_in_shell(const std::string& command, const std::filesystem::path& folder,
                         const Variables& variables = {});

// This one cleans up, so it runs although Ctrl-C was pressed. Another Ctrl-C ends it.
std::string run_to_the_end(const std::string& command, const std::filesystem::path& folder);

}  // namespace opbench::harness
