#include "harness/cli/progress.h"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

#include <fmt/color.h>
#include <fmt/format.h>

#include "results/report/units.h"

namespace opbench::harness {

using results::format_count;

ProgressDisplay::ProgressDisplay(std::string activity)
    : ProgressDisplay(std::move(activity), std::cerr, terminal_of(STDERR_FILENO), steady_ns) {}

void ProgressDisplay::show(const Progress& progress) {
  const double now = clock_() / 1e9;
  const bool is_start = progress.share == 0;
  if (is_start) started_at_ = now;
  const double elapsed = now - started_at_;
  // Updates are rare, since the terminal takes a core from the kernels and a long log helps nobody.
  const double interval = terminal_.interactive ? 0.2 : std::clamp(elapsed / 4, 10.0, 120.0);
  if (!is_start && (now - shown_at_ < interval || progress.done == progress.total)) return;
  shown_at_ = now;

  const double left = std::max(elapsed / progress.share - elapsed, 0.0);
  const std::string time_left = elapsed < 0.5 ? "" : results::format_duration(left) + " left";
  if (terminal_.interactive) {
    draw_bar(progress, time_left);
  } else if (is_start) {
    out_ << fmt::format("{} {}\n", activity_in(progress.stage),
                        results::count_of(progress.total, "case"));
  } else {
    out_ << fmt::format("{} of {} cases, about {}\n", format_count(progress.done),
                        format_count(progress.total), time_left);
  }
  out_.flush();
}

std::string ProgressDisplay::activity_in(Progress::Stage stage) const {
  if (stage == Progress::Stage::kMeasuring) return activity_;
  return stage == Progress::Stage::kRechecking ? "rechecking" : "comparing the code of";
}

void ProgressDisplay::draw_bar(const Progress& progress, const std::string& time_left) {
  const std::string before = activity_in(progress.stage) + ' ';
  const std::string total = format_count(progress.total);
  const std::string after = fmt::format(" {:>{}}/{}  {:<16}", format_count(progress.done),
                                        total.size(), total, time_left);
  const int text_columns = static_cast<int>(before.size() + after.size());
  const int width = std::clamp(terminal_.columns - 1 - text_columns, 0, 40);
  const int filled = std::min(width, static_cast<int>(std::lround(progress.share * width)));
  std::string bar = fmt::format("{:█>{}}{:░>{}}", "", filled, "", width - filled);
  if (terminal_.colour) bar = fmt::format(fg(fmt::terminal_color::cyan), "{}", bar);
  drawn_columns_ = std::min(text_columns + width, terminal_.columns - 1);
  out_ << '\r'
       << (width > 0 ? before + bar + after
                     : (before + after).substr(0, static_cast<std::size_t>(drawn_columns_)));
}

void ProgressDisplay::say(const std::string& text) {
  clear();
  out_ << results::printable(text) << '\n' << std::flush;
}

void ProgressDisplay::clear() {
  if (drawn_columns_ > 0)
    out_ << fmt::format("\r{:{}}\r", "", std::exchange(drawn_columns_, 0)) << std::flush;
}

}  // namespace opbench::harness
