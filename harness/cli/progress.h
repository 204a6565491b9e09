#pragma once

#include <ostream>

#include "harness/cli/terminal.h"
#include "harness/measure/schedule.h"

namespace opbench::harness {

// On a terminal this draws a bar with the time left, which the destructor erases. Elsewhere it
// prints a plain line now and then.
class ProgressDisplay {
 public:
  // This one writes to standard error.
  explicit ProgressDisplay(std::string activity);
  ProgressDisplay(std::string activity, std::ostream& out, Terminal terminal, Clock clock)
      : activity_(std::move(activity)), out_(out), terminal_(terminal), clock_(std::move(clock)) {}
  ProgressDisplay(const ProgressDisplay&) = delete;
  ProgressDisplay& operator=(const ProgressDisplay&) = delete;
  ~ProgressDisplay() { clear(); }

  void show(const Progress& progress);
  // Prints a line that is not erased with the bar.
  void say(const std::string& text);
  void clear();

 private:
  std::string activity_in(Progress::Stage stage) const;
  void draw_bar(const Progress& progress, const std::string& time_left);

  std::string activity_;  // It is a word like "measuring".
  std::ostream& out_;
  Terminal terminal_;
  Clock clock_;
  double started_at_ = 0;  // This and shown_at_ are in seconds.
  double shown_at_ = 0;
  int drawn_columns_ = 0;
};

}  // namespace opbench::harness
