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
  std::string build = {};          // Its hash. Empty if the run was imported.
  bool is_mixed = false;           // Some of its shards ran on other kinds of machine.
  Verdict mostly = Verdict::kNew;  // What pairs said of most of its gauge: same, slower or faster.
};

// What a pair said of a case in one run.
struct Paired {
  float ratio = 0;  // 0 if there was none, or it could not decide.
  std::int32_t baseline = 0;
  Verdict verdict = Verdict::kNew;
};

// Nanoseconds by run of a timeline; 0 where the case has none.
using Times = std::vector<float>;

struct Track {
  std::string name;
  Times times = {};
  std::vector<Paired> pairs = {};  // By run, or empty.
};

// The runs of one library on one kind of machine, in the order of their dates.
struct Timeline {
  std::string library;
  std::string machine;
  std::vector<Moment> runs = {};
  std::vector<Track> tracks = {};
  // A fixed sample of all the cases, whichever were asked for. It shows what they have in common.
  std::vector<Times> gauge = {};
  std::size_t cases = 0;  // In its largest run.
  double threshold = Limits().threshold;
};

}  // namespace opbench::results
