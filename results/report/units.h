#pragma once

#include <cstdint>
#include <string>

#include "results/cases/case.h"
#include "results/table.h"
#include "results/verdict.h"

// These functions write quantities as people read them, like the examples beside them.
namespace opbench::results {

std::string format_time(double ns);               // "41.2 µs"
std::string format_duration(double seconds);      // "3 min 20 s"
std::string format_bytes(double bytes);           // "23.4 GiB"
std::string format_count(std::int64_t count);     // "28,800"
std::string format_ratio(const Interval& ratio);  // "+11.7% ±0.8" or "+220% ±4"

// The value is in the unit of the case's metric.
std::string format_value(double value, const Parameters& params);

std::string format_change(double ratio);  // It is like format_ratio(), without the margin.

// Writes every real of a table as a time, all in the unit that suits the shortest.
Table with_times(Table table);

// A time stays a real for with_times(), and a count becomes text.
Cell value_cell(const std::optional<double>& value, const Parameters& params);

// Returns text like "1 case" or "2 cases".
std::string count_of(std::int64_t count, const std::string& noun);

// Returns the text as one word of a POSIX shell command, quoted if it must be.
std::string shell_word(const std::string& text);

}  // namespace opbench::results
