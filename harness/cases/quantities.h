#pragma once

#include <cstdint>
#include <string>

// Quantities with their units, as options and suites give them. Each throws InputError.
namespace opbench::harness {

// "3%" is 0.03. A bare number could mean either, so it is refused.
double parse_threshold(const std::string& text);

// A percentage from 0% to 100%, as a share.
double parse_share(const std::string& text);

// A ratio of at least 1.
double parse_tolerance(const std::string& text);

// "500ms", "60s", "45m", "2h", or bare seconds.
double parse_seconds(const std::string& text);

// A day that exists, year first: "2026-1-31" and "2026/01/31" are "2026-01-31".
std::string parse_date(const std::string& text);

// "30d" or "30 days"; also "4w", and a bare number.
std::int64_t parse_days(const std::string& text);

// A date, or the day so many days ago, in UTC.
std::string parse_past_day(const std::string& text);

}  // namespace opbench::harness
