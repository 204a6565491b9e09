#pragma once

#include <cstdint>
#include <string>

#include "results/judge/estimate.h"

// Quantities as people read them.
namespace opbench::results {

std::string format_time(double ns);               // "41.2 µs"
std::string format_duration(double seconds);      // "3 min 20 s"
std::string format_bytes(double bytes);           // "23.4 GiB"
std::string format_count(std::int64_t count);     // "28,800"
std::string format_ratio(const Interval& ratio);  // "+11.7% ±0.8", and from twice up "3.20× ±0.04"

std::string format_change(double ratio);  // The same without a margin.

// "1 case", "2 cases"
std::string count_of(std::int64_t count, const std::string& noun);

// One word of a POSIX shell command.
std::string shell_word(const std::string& text);

}  // namespace opbench::results
