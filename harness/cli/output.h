#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "harness/cli/command.h"
#include "results/file.h"

// These functions write results and messages.
namespace opbench::harness {

// Returns the file that an option names for writing. Throws InputError if it plainly cannot be
// written, so that no work is lost to a typing error.
std::optional<std::filesystem::path> output_file_of(const Arguments& arguments,
                                                    const std::string& option);
using results::save;

// Writes to standard output, and throws if that fails.
void print(const std::string& text);

// Writes a line to standard error.
void say(const std::string& text);

}  // namespace opbench::harness
