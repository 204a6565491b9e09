#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "ci/benchmarks/gate/tally.h"
#include "harness/measure/schedule.h"

namespace opbench::gate {

// Each public function runs one part of the benchmark, and adds to the tallies.
class Trials {
 public:
  // Each part runs on each of these machines. With none, it has its own choice.
  Trials(std::vector<std::string> machines, double threshold, bool compares_code);

  // Times at least this many unchanged cases.
  void false_alarms(std::int64_t cases);
  // Times kernels that do these percents more work, in these modes.
  void recall(int rounds, const std::vector<int>& percents, const std::vector<std::string>& modes);
  // Judges decisions that are right.
  void decisions(int rounds);
  // Applies both methods to the same kernels. The plain one's repetitions last `seconds` each.
  void beside_plain(const std::string& shapes, double seconds);

  // Times the control program's benchmarks with these slowdowns, on a quiet machine and on a busy
  // one. The kind is "plain" or "relinked".
  void programs(const std::string& kind, int rounds, const std::vector<int>& percents);
  // Judges some of them by two plain runs, whose repetitions last `seconds` each.
  void programs_plainly(double seconds);

  const std::vector<Tally>& tallies() const { return tallies_; }

 private:
  struct Builds {
    std::unique_ptr<harness::Subject> base;
    std::unique_ptr<harness::Subject> candidate;
  };

  std::vector<std::string> machines_or(const std::vector<std::string>& usual) const {
    return machines_.empty() ? usual : machines_;
  }

  Tally& tally(const Tally& key);
  // Counts the verdicts of the cases in a suite's text, and returns how many there were.
  std::int64_t pair(const Builds& builds, const std::string& suite, const Tally& key);

  // Counts what the U-test says of one case's repetitions, which took `seconds` in all.
  void count_plain(const std::vector<double>& before, const std::vector<double>& after,
                   const Tally& key, double seconds);

  std::vector<std::string> machines_;
  bool compares_code_;
  harness::Schedule schedule_;
  Builds control_;
  Builds catalog_;
  std::vector<Tally> tallies_;
};

}  // namespace opbench::gate
