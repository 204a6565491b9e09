#pragma once

#include <fmt/format.h>

#include "harness/testing/program.h"

namespace opbench::harness {

// This name has a special meaning in every language that it passes through.
inline constexpr const char* kHostileName =
    "=1+1|</script><img src=x onerror=alert(1)>'; DROP TABLE run; -- & *";

// This writes Google Benchmark files for 28 days of January. One case gets 40% slower on the 20th.
class WithHistory : public Program {
 protected:
  void SetUp() override {
    for (int day = 1; day <= 28; ++day) {
      const double wobble = 1 + 0.002 * (day * 7 % 5);
      // The files are named so that the shell lists the last day first.
      folder.write(
          fmt::format("night{}.json", 99 - day),
          fmt::format(
              R"({{"context": {{"date": "2026-01-{:02} 02:00:00", "git_commit": "c{:07}"}}, "benchmarks": [)"
              R"({{"name": "steady/8", "real_time": {}, "rows": 3}}, {{"name": "{}", "real_time": {}}}]}})",
              day, day, 50 * wobble, kHostileName, (day < 20 ? 100 : 140) * wobble));
    }
  }
};

}  // namespace opbench::harness
