#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "results/run.h"

namespace opbench::results {

struct Moment {
  std::int64_t run = 0;
  std::string started = {};
  std::string commit = {};
  std::string build = {};          // This is the build's hash, or empty if the run was imported.
  bool is_mixed = false;           // Some of its shards ran on other kinds of machine.
  Verdict mostly = Verdict::kNew;  // Most cases of the noise sample had this verdict.
  int timing = kTiming;
  std::int64_t id = 0;  // It is that of the run's part. `run` is the number.
};

// This is what a pair said of a case in one run.
struct Paired {
  float ratio = 0;  // It is 0 if there was no pair, or the pair could not decide.
  std::int32_t baseline = 0;
  Verdict verdict = Verdict::kNew;
};

// An imported time of 0 is one below what its tool can tell. This counter gives that limit, where
// it is not the usual one.
inline constexpr const char* kResolution = "resolution_ns";
inline constexpr double kUsualResolutionNs = 1;

// These are a case's nanoseconds in each run of a timeline, or 0 where it has no time.
using Times = std::vector<float>;

struct Track {
  std::string name;
  Times times = {};
  std::vector<Paired> pairs = {};  // It has an element for each run, or is empty.
  // It holds the metric, if that is a count. A count may be 0, so `times` then has one more.
  Parameters params = {};
  std::int64_t id = 0;  // It is the case's row.

  double value_of(double time) const { return is_count(params) ? time - 1 : time; }
};

// A timeline holds the runs of one library on one kind of machine. They are in the order of their
// commits, and then of their dates.
struct Timeline {
  std::string library;
  std::string machine;
  std::vector<Moment> runs = {};
  std::vector<Track> tracks = {};
  // This sample of all the cases shows their shared noise. It is the same whichever were asked for.
  std::vector<Times> noise_sample = {};
  std::size_t cases = 0;  // The largest run has this many cases.
  double threshold = Limits().threshold;
  std::string compiler = {};  // It names the family, if the library has several.

  // These two are for a timeline without tracks. The first returns whether it has that run.
  bool end_with(std::int64_t run);
  void keep_last(std::size_t count);
};

}  // namespace opbench::results
