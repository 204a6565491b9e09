#include "harness/measure/lanes.h"

#include <latch>
#include <mutex>

#include <gmock/gmock.h>

#include "harness/testing/scripted_subject.h"
#include "results/testing/examples.h"

namespace opbench::harness {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Pair;

// Its cases of 64 elements are small. A call takes 100 ns alone, and 150 ns in a lane.
class SubjectWithLanes : public ScriptedSubject {
 public:
  std::set<std::string> find_small(const std::vector<Case>& all) const override {
    std::set<std::string> names;
    for (const Case& c : all) {
      if (c.params.elements() == 64) names.insert(c.name);
    }
    return names;
  }

  std::unique_ptr<Process> open(const BuildFile& /*file*/,
                                const ProcessOptions& /*options*/) const override {
    struct Own : Process {
      explicit Own(const SubjectWithLanes& owner) : subject(owner) {}
      std::vector<Outcome> measure(const Job& job) override { return {subject.answer(job)}; }
      const SubjectWithLanes& subject;
    };
    return std::make_unique<Own>(*this);
  }

  // Returns the results by their operators.
  std::map<std::string, CaseResult> run(const std::map<std::string, int>& sizes) const {
    std::vector<GroupRecord> groups;
    for (const auto& [op, size] : sizes) {
      groups.push_back({{{.id = case_of(results::example_params(op, "never", size)),
                          .pairing = {"hash", BuildFile{"path"}},
                          .files = std::make_shared<results::UsedFiles>()}}});
    }
    std::map<std::string, CaseResult> found;
    for (const CaseResult& c : measure(*this, groups, {.cpus = {3, 5}, .timer = timer()}).cases)
      found[c.params["op"]] = c;
    return found;
  }

  mutable std::map<std::string, std::set<int>> cpus_of_windows;

 private:
  Outcome answer(const Job& job) const {
    const JobCase& item = job.cases[0];
    const std::string& op = item.id.params["op"];
    const bool is_in_lane = job.effort.cpu != kAnyCpu;
    // This would wait for ever, if the lanes took turns.
    if (is_in_lane && arrivals_++ < 2) first_two_.arrive_and_wait();
    const std::scoped_lock lock(mutex_);
    if (item.window_ns > 0) cpus_of_windows[op].insert(job.effort.cpu);
    if (op == "crash" && item.window_ns > 0) return {Outcome::Status::kFailed, "it crashed"};
    const double ns = is_in_lane ? 150 : 100;
    const results::Series series{op == "team" ? 2 : 1, std::vector(6, ns)};
    results::Trial trial{.candidate = series, .baseline = series, .window_ns = item.window_ns};
    if (item.window_ns > 0) {
      trial.candidate.mean = op == "rare" ? 1.3 * ns : ns;
      trial.baseline.mean = ns;
    }
    return {.trial = trial};
  }

  mutable std::mutex mutex_;
  mutable std::atomic<int> arrivals_ = 0;
  mutable std::latch first_two_{2};
};

TEST(Lanes, SmallWindowsRunSideBySideAndChangeNoVerdictOrTime) {
  const SubjectWithLanes subject;
  auto found = subject.run({{"fine", 64}, {"rare", 64}, {"crash", 64}, {"large", 1 << 20}});
  EXPECT_EQ(found["fine"].verdict, Verdict::kSame);
  EXPECT_DOUBLE_EQ(found["fine"].value.value(), 100);
  EXPECT_EQ(found["rare"].verdict, Verdict::kSlower);
  EXPECT_DOUBLE_EQ(found["rare"].value.value(), 130);
  EXPECT_EQ(found["crash"].verdict, Verdict::kFailed);
  EXPECT_THAT(subject.cpus_of_windows["fine"], ElementsAre(testing::AnyOf(3, 5)));
  EXPECT_THAT(subject.cpus_of_windows["large"], ElementsAre(kAnyCpu));
}

TEST(Lanes, WindowsBesideAKernelWithThreadsAreTakenAgainAlone) {
  const SubjectWithLanes subject;
  subject.run({{"fine", 64}, {"team", 64}});
  EXPECT_THAT(
      subject.cpus_of_windows,
      testing::AllOf(testing::SizeIs(2), Each(Pair(testing::_, testing::Contains(kAnyCpu)))));
}

}  // namespace
}  // namespace opbench::harness
