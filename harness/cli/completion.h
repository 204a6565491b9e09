#pragma once

#include "harness/names.h"

namespace opbench::harness {

// Each shell's script calls opbench with this word, and then with those on its command line.
inline constexpr std::string_view kCompleteCommand = "--complete";

// Returns a line for each way to finish the last word. A tab and a description may follow it.
std::string complete(const Values& words);

}  // namespace opbench::harness
