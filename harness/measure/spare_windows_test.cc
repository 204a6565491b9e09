#include "harness/measure/spare_windows.h"

#include <gmock/gmock.h>

#include "harness/testing/scripted_subject.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

// Returns which of the three modes of three shapes got a window, if a call's mean is `mean_ns` and
// its samples take 100.
std::string windows_given(std::size_t cases, double mean_ns) {
  std::string given;
  ScriptedSubject subject;
  subject.script = [&](const Job& /*job*/, const JobCase& item) {
    given += item.window_ns > 0 ? 'w' : '-';
    Outcome outcome{.trial = {.candidate = {1, {100}}}};
    if (item.window_ns > 0) outcome.trial.candidate.mean = mean_ns;
    return outcome;
  };
  const auto process = subject.open({}, {});
  SpareWindows windows(subject, cases);
  for (const int size : {64, 784, 4096}) {
    Job job;
    for (const char* mode : {"always", "auto", "never"}) {
      JobCase& item =
          job.cases.emplace_back(results::case_of(results::example_params("add", mode, size)));
      item.window_ns = 1e6;
      item.is_window_optional = true;
    }
    windows.measure(*process, job);
  }
  return given;
}

TEST(SpareWindows, ASmallRunSparesNone) { EXPECT_EQ(windows_given(9, 100), "wwwwwwwww"); }

TEST(SpareWindows, ALargeRunGivesThemToAutoUntilTheKernelIsFoundSteady) {
  EXPECT_EQ(windows_given(1000, 100), "-w-------");
  EXPECT_EQ(windows_given(1000, 300), "-w--w--w-");
}

}  // namespace
}  // namespace opbench::harness
