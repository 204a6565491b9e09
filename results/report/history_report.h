#pragma once

#include <functional>
#include <span>
#include <string>

#include "results/history/changes.h"
#include "results/report/format.h"

namespace opbench::results {

// Up to so many characters, each the median of its runs. A quiet series looks flat.
std::string sparkline(std::span<const float> times, std::size_t width);

// "a1b2c3d4..e5f6a7b8", or empty if the commits are not known.
std::string commit_range(const Timeline& timeline, const Change& change);

// Shows the runs from `since` on, a date; earlier ones still inform the changes. A year of a large
// suite is hundreds of megabytes, so it goes to `write` in pieces.
void write_history(std::span<const Timeline> timelines, const std::string& since, Format format,
                   const std::function<void(const std::string&)>& write);

}  // namespace opbench::results
