#include "harness/measure/shared_evidence.h"

#include <gmock/gmock.h>

#include "harness/testing/scripted_subject.h"
#include "results/judge/steadiness.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

// Returns which of the three modes of three shapes got a window, if a call's mean is `mean_ns` and
// its samples take 100.
std::string windows_given(std::size_t cases, double mean_ns, bool has_changed = false) {
  std::string given;
  ScriptedSubject subject;
  subject.script = [&](const Job& /*job*/, const JobCase& item) {
    given += item.window_ns > 0 ? 'w' : '-';
    Outcome outcome{.trial = {.candidate = {1, {100}}}};
    if (item.window_ns > 0) outcome.trial.candidate.mean = mean_ns;
    return outcome;
  };
  const auto process = subject.open({}, {});
  const Pairing pairing = has_changed ? Pairing{"hash", BuildFile{"path"}} : Pairing();
  SharedEvidence evidence(subject, std::vector(cases, GroupRecord{{{{}, pairing}}}));
  for (const int size : {64, 784, 1 << 20}) {
    Job job;
    for (const char* mode : {"always", "auto", "never"}) {
      JobCase& item =
          job.cases.emplace_back(results::case_of(results::example_params("add", mode, size)));
      item.window_ns = results::kFirstWindowNs;
      item.baseline = pairing.file;
      item.is_window_optional = !has_changed;
    }
    evidence.spare_windows(job);
    std::vector<Outcome> outcomes = process->measure(job);
    evidence.note_windows(job, outcomes);
  }
  return given;
}

TEST(SharedEvidence, ASmallRunSparesNone) { EXPECT_EQ(windows_given(9, 100), "wwwwwwwww"); }

TEST(SharedEvidence, ALargeRunGivesThemToAutoUntilTheKernelIsFoundSteady) {
  EXPECT_EQ(windows_given(1000, 100), "-w-------");
  EXPECT_EQ(windows_given(1000, 300), "-w--w--w-");
}

TEST(SharedEvidence, ChangedCasesShareWindowsOnlyAfterABroadChange) {
  EXPECT_EQ(windows_given(1000, 100, true), "wwwwwwwww");
  EXPECT_EQ(windows_given(3000, 100, true), "-w-----w-");
  EXPECT_EQ(windows_given(3000, 300, true), "-w--w--w-");
}

}  // namespace
}  // namespace opbench::harness
