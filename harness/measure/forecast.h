#pragma once

#include <map>
#include <set>

#include "harness/names.h"

namespace opbench::harness {

// A forecast says how long a run has yet to take. Groups differ a hundredfold in what they cost, so
// each is expected to take as long as the finished ones of its kind.
class Forecast {
 public:
  struct Kind {
    bool compares_windows = false;
    bool leads_kernel = false;  // It is its kernel's first group.
    bool is_on_gpu = false;
    int size_class = 0;

    auto operator<=>(const Kind&) const = default;
  };

  struct Entry {
    Kind kind = {};
    double guessed_seconds = 0;
  };

  Entry expect(const std::vector<JobCase>& cases);
  // The group's first look took `seconds`, and its rechecks should take `owed_seconds`.
  void note(const Entry& entry, double seconds, double owed_seconds);

  // The time includes all rechecks.
  double seconds_left() const;

 private:
  struct Tally {
    int done = 0;
    double guessed_left = 0;
    double guessed_done = 0;
    double spent = 0;
    double owed = 0;
  };

  std::map<Kind, Tally> tallies_;
  std::set<std::string> kernels_;
};

}  // namespace opbench::harness
