#pragma once

#include "harness/regions/preload/sites.h"

namespace opbench::harness::preload {

// A visit is one call of a region, as its first thread sees it. It decides how the region runs, and
// logs its time.
class Visit {
 public:
  // The code has asked for `threads`, or with 0 for the default team.
  Visit(const LocalSite& site, int threads);
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;
  ~Visit();

  // Returns this thread's innermost one, or null.
  static Visit* current();

  // Returns the threads to ask the runtime for, or 0 for its default team.
  int threads() const { return threads_; }
  // A team of one still pays for its fork. Outside all teams the body does the same without one.
  bool may_run_directly() const { return is_serialised_ && is_outermost_; }

  // In a census, each thread of the team must call count_team().
  bool is_counted() const { return is_counted_; }
  void count_team();

  bool is_open_ended = false;  // One call of the runtime has begun it, and another will end it.

 private:
  bool is_forced(const RegionOrder& order) const;

  const LocalSite& site_;
  Visit* outer_;
  int threads_;
  RegionCall call_{};
  bool is_outermost_ = false;
  bool is_serialised_ = false;
  bool is_logged_ = false;
  bool is_counted_ = false;
};

}  // namespace opbench::harness::preload
