#pragma once

#include <functional>
#include <span>
#include <string>

#include "results/history/changes.h"
#include "results/report/table.h"

namespace opbench::results {

// Returns up to `width` characters, each for the median of its runs. A steady series looks flat.
std::string sparkline(std::span<const float> times, std::size_t width);

// Returns text like "a1b2c3d4..e5f6a7b8", or empty text if the commits are not known.
std::string commit_range(const Timeline& timeline, const Change& change);

// Shows the runs from the date `since` on. Earlier runs still help to find the changes. A year of a
// large suite is a great deal of text, so it goes to `write` in pieces.
void write_history(std::span<const Timeline> timelines, const std::string& since, Format format,
                   const std::function<void(const std::string&)>& write);

}  // namespace opbench::results
