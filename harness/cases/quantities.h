#pragma once

#include <cstdint>
#include <string>

// These functions read the quantities in options and suites. Each throws InputError for bad text.
namespace opbench::harness {

// Reads "3%" as 0.03. A bare number could be a percentage or a share, so it is refused.
double parse_threshold(const std::string& text);

// Reads a percentage from 0% to 100%, and returns it as a share of 1.
double parse_share(const std::string& text);

// Reads a ratio of at least 1.
double parse_tolerance(const std::string& text);

// Reads "500ms", "60s", "45m", "2h", or a bare number of seconds.
double parse_seconds(const std::string& text);

// Reads "2026-1-31" or "2026/01/31" as "2026-01-31". The year comes first, and the day must exist.
std::string parse_date(const std::string& text);

// Reads "30d", "30 days", "4w", or a bare number of days.
std::int64_t parse_days(const std::string& text);

// Reads a date, or an age like "30d", which stands for the day that long ago in UTC.
std::string parse_past_day(const std::string& text);

}  // namespace opbench::harness
