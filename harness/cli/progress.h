#pragma once

#include <ostream>

#include "harness/cli/terminal.h"
#include "harness/run/campaign.h"

namespace opbench::harness {

// On a terminal, a bar with the time left, which is gone when this is destroyed. Elsewhere, a plain
// line now and then.
class ProgressDisplay {
 public:
  // On standard error.
  explicit ProgressDisplay(std::string activity);
  ProgressDisplay(std::string activity, std::ostream& out, Terminal terminal, Clock clock)
      : activity_(std::move(activity)), out_(out), terminal_(terminal), clock_(std::move(clock)) {}
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { clear(); }

  void show(const Progress& progress);
  // A line that stays.
  void say(const std::string& text);
  void clear();

 private:
  void draw_bar(const Progress& progress, const std::string& time_left);

  std::string activity_;  // "measuring"
  std::ostream& out_;
  Terminal terminal_;
  Clock clock_;
  double pass_started_ = 0;  // In seconds, as is shown_at_.
  double shown_at_ = 0;
  int drawn_columns_ = 0;
};

}  // namespace opbench::harness
