#pragma once

#include "harness/cli/command.h"

// Help, shell completion and the man page are all made from these.
namespace opbench::harness {

inline constexpr std::string_view kPurpose =
    "times operators and benchmarks, and flags slowdowns and wrong OpenMP decisions";
inline constexpr std::string_view kExitStatuses =
    "0 clean, 1 a slowdown or wrong decision, 2 bad usage or input, 3 a broken run";

std::vector<Command> all_commands();

// Returns the command's own options, and the common ones.
Options options_of(const Command& command);

// Returns the command with its operands, such as "opbench check [RUN]".
std::string usage_of(const Command& command);
std::string description_of(const Command& command);
// Returns the command's examples, each on a line that is indented.
std::string examples_of(const Command& command);

std::string overview();
std::string help_of(const Command& command);

}  // namespace opbench::harness
