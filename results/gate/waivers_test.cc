#include "results/gate/waivers.h"

#include <gmock/gmock.h>

#include "results/error.h"
#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/gate/writer.h"
#include "results/judge/baselines.h"
#include "results/report/run_report.h"
#include "results/store/entries.h"
#include "results/store/waivers.h"
#include "results/testing/examples.h"
#include "results/testing/scratch.h"
#include "results/testing/stored.h"

namespace opbench::results {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Waivers : public testing::Test {
 protected:
  Waivers() { store("old", Verdict::kNew, Verdict::kNew); }

  void store(const std::string& hash, Verdict relu, Verdict add,
             const std::vector<Decision>& decisions = {}) {
    std::vector cases{example_case("relu", "auto", relu, 1.2), example_case("add", "auto", add)};
    for (CaseResult& c : cases)
      c.baseline = c.verdict == Verdict::kNew ? "" : baseline(c.params["op"]).build.hash;
    RunWriter writer(database, example_info(hash));
    writer.write(cases, decisions);
    writer.finish(1);
  }

  Baseline baseline(const std::string& op, const Machine& machine = example_info().machine) {
    return baselines_in(database, machine).at(case_name(example_params(op, "auto")));
  }

  std::vector<PastValue> past_of_relu() {
    const Move move = baseline("relu").move;
    return past_of(read_history(database, move.case_id, whole_line(database), "run"), move,
                   {1, "avx2"}, 0);
  }

  Status status(std::optional<std::int64_t> run = {}) {
    return summarise(read_run(database, run)).status;
  }

  static Statement about(const std::string& pattern) {
    return {pattern, "", "a team", "it's meant"};
  }

  Scratch scratch;
  Database database = open_database(scratch / "db", Database::Access::kWrite);
};

TEST_F(Waivers, AcceptingMovesOnlyFlaggedBaselinesAndOnEveryMachine) {
  store("slow", Verdict::kSlower, Verdict::kSame);
  EXPECT_EQ(accept(database, about("*"), {}).size(), 1U);
  EXPECT_EQ(baseline("relu", {"Another CPU", "", 8, ""}).build.hash, "slow");
  EXPECT_EQ(baseline("add").build.hash, "old");
  EXPECT_EQ(status(), Status::kClean);
  EXPECT_EQ(read_overviews(database, 1).at(0).summary.status, Status::kFindings);
  EXPECT_EQ(database.value<std::string>(
                "SELECT who || reason || verdict || run FROM acceptances WHERE at LIKE '2%Z'"),
            "a teamit's meantslower2");
  EXPECT_THAT(render(read_run(database, 2), {}),
              HasSubstr("1 slowdown accepted by a team: it's meant"));

  store("slower still", Verdict::kSlower, Verdict::kSame);
  EXPECT_EQ(status(), Status::kFindings);
}

TEST_F(Waivers, ANoisyNightDoesNotHideWhatIsToAccept) {
  store("slow", Verdict::kSlower, Verdict::kSame);
  store("later", Verdict::kInconclusive, Verdict::kSame);
  EXPECT_EQ(status(), Status::kFindings);
  EXPECT_EQ(database.value<std::string>("SELECT verdict FROM result WHERE run_id = 3"),
            "inconclusive");
  EXPECT_EQ(database.value<std::string>(
                "SELECT verdict || gap || coverage FROM verdicts WHERE run = 3 AND op = 'relu'"),
            "slowernoiseinconclusive");
  EXPECT_EQ(accept(database, about("RELU/*"), {}).at(0).baseline, "slow");
  EXPECT_EQ(status(), Status::kClean);
}

TEST_F(Waivers, AFindingKnowsWhatOpenedAndClosedIt) {
  for (const Verdict verdict :
       {Verdict::kSlower, Verdict::kSlower, Verdict::kSame, Verdict::kSlower})
    store("build", verdict, Verdict::kSame);
  accept(database, about("*"), {});
  store("next", Verdict::kSlower, Verdict::kSame);
  EXPECT_THAT(
      database.column<std::string>(
          "SELECT printf('%d %d %s', opened_run, closed_run, closed_by) FROM findings ORDER BY 1"),
      testing::ElementsAre("2 4 mended", "5 5 accepted", "6 0 "));
}

TEST_F(Waivers, ANoisyNightAloneIsNothingToAccept) {
  store("later", Verdict::kInconclusive, Verdict::kSame);
  EXPECT_THROW(accept(database, about("*"), {}), InputError);
  EXPECT_THROW(accept(database, about("*"), 2), InputError);
}

TEST_F(Waivers, AWrongDecisionStaysRedThroughNoiseUntilItIsMeasuredAsRight) {
  store("a", Verdict::kSame, Verdict::kSame, {example_decision("add", Ruling::kWrong, 2)});
  Decision unclear = example_decision("add", Ruling::kInconclusive, 1);
  store("b", Verdict::kSame, Verdict::kSame, {unclear});
  EXPECT_EQ(status(), Status::kFindings);
  store("c", Verdict::kSame, Verdict::kSame);
  EXPECT_EQ(read_gate(database, {}).info.number, 2);
  unclear.threads_used = 1;
  store("d", Verdict::kSame, Verdict::kSame, {unclear});
  EXPECT_EQ(status(), Status::kFindings);
  store("e", Verdict::kSame, Verdict::kSame, {example_decision("add", Ruling::kRight, 1)});
  EXPECT_EQ(summarise(read_gate(database, {})).status, Status::kClean);
}

TEST_F(Waivers, AFailureThatLaterRunsLeaveOutCanBeLetGo) {
  store("broken", Verdict::kFailed, Verdict::kSame);
  EXPECT_THROW(accept(database, about("*"), {}), InputError);
  RunWriter(database, example_info("other")).finish(1);
  EXPECT_EQ(summarise(read_gate(database, {})).status, Status::kBroken);
  accept(database, about("*"), {});
  EXPECT_EQ(summarise(read_gate(database, {})).status, Status::kClean);
  EXPECT_EQ(status(2), Status::kBroken);
  EXPECT_EQ(baseline("relu").build.hash, "old");
}

TEST_F(Waivers, WithNothingToAcceptNothingIsRecorded) {
  EXPECT_THAT([&] { accept(database, about("relu"), {}); },
              ThrowsMessage<InputError>(HasSubstr("did you mean 'relu/*'?")));
  EXPECT_THAT([&] { accept(database, about("relu/*"), {}); },
              ThrowsMessage<InputError>(HasSubstr("to accept")));
  EXPECT_THROW(mute(database, {"relu/*", "another library", "x", "y"}, "9999-01-01"), InputError);
  EXPECT_EQ(database.value<int>("SELECT count(*) FROM waiver"), 0);
}

TEST_F(Waivers, AnAcceptedDecisionPassesUntilAutoErrsTheOtherWay) {
  Decision wrong = example_decision("add", Ruling::kWrong, 2);
  store("a", Verdict::kSame, Verdict::kSame, {wrong});
  EXPECT_EQ(accept(database, about("add/*"), {}).at(0).verdict, "wrong");
  EXPECT_EQ(baseline("add").build.hash, "old");
  store("b", Verdict::kSame, Verdict::kSame, {wrong});
  EXPECT_EQ(status(), Status::kClean);
  wrong.threads_used = 1;
  store("c", Verdict::kSame, Verdict::kSame, {wrong});
  EXPECT_EQ(status(), Status::kFindings);
}

TEST_F(Waivers, AnAcceptedRegionPassesWhereverItMovesButExcusesNoOther) {
  Decision wrong = example_decision("add", Ruling::kWrong, 2);
  wrong.regions = {example_region("scale", Ruling::kWrong),
                   example_region("shift", Ruling::kRight)};
  store("a", Verdict::kSame, Verdict::kSame, {wrong});
  accept(database, about("add/*"), {});
  wrong.regions[0].line = 99;
  wrong.regions[0].offset = 0x9000;
  store("b", Verdict::kSame, Verdict::kSame, {wrong});
  EXPECT_EQ(status(), Status::kClean);
  for (const char* function : {"shift", "scale"}) {
    wrong.regions[1] = example_region(function, Ruling::kWrong);
    store(function, Verdict::kSame, Verdict::kSame, {wrong});
    EXPECT_EQ(status(), Status::kFindings);
  }
}

TEST_F(Waivers, AWrongRegionIsShownUntilItIsRightOrGone) {
  Decision decision = example_decision("add", Ruling::kWrong, 2);
  decision.regions = {example_region("scale", Ruling::kWrong)};
  store("a", Verdict::kSame, Verdict::kSame, {decision});
  store("unaudited", Verdict::kSame, Verdict::kSame, {example_decision("add", Ruling::kRight, 1)});
  EXPECT_EQ(status(), Status::kFindings);
  decision.verdict = decision.regions[0].verdict = Ruling::kNotAudited;
  store("b", Verdict::kSame, Verdict::kSame, {decision});
  EXPECT_THAT(render(read_run(database, {}), {}),
              HasSubstr("scale at scale.cc:12: 1.50 µs on 2 threads"));
  EXPECT_EQ(database.value<std::string>("SELECT verdict FROM regions WHERE run = 4"), "wrong");
  decision.regions = {example_region("shift", Ruling::kNotAudited)};
  store("c", Verdict::kSame, Verdict::kSame, {decision});
  EXPECT_EQ(status(), Status::kClean);
}

TEST_F(Waivers, AMuteExpiresAndMovesNoBaseline) {
  store("slow", Verdict::kSlower, Verdict::kSame);
  EXPECT_THROW(mute(database, about("relu/*"), "2001-01-01"), InputError);
  EXPECT_EQ(mute(database, about("relu/*"), "9999-01-01"), 1);
  EXPECT_EQ(status(), Status::kClean);
  EXPECT_EQ(baseline("relu").build.hash, "old");
  mute(database, about("relu/*"), "2001-01-01");
  EXPECT_EQ(status(), Status::kFindings);
  EXPECT_THAT(render(read_run(database, 2), {}), HasSubstr("was muted until 2001-01-01"));
}

TEST_F(Waivers, AMuteDoesNotCoverAFailure) {
  store("broken", Verdict::kFailed, Verdict::kSame);
  mute(database, about("*"), "9999-01-01");
  EXPECT_EQ(status(), Status::kBroken);
}

TEST_F(Waivers, ThePastStartsAgainAtAnAcceptedBuild) {
  store("a", Verdict::kSame, Verdict::kSame);
  store("b", Verdict::kSlower, Verdict::kSame);
  store("c", Verdict::kInconclusive, Verdict::kSame);
  EXPECT_EQ(past_of_relu().size(), 2U);
  accept(database, about("relu/*"), {});
  EXPECT_EQ(past_of_relu().size(), 1U);
}

}  // namespace
}  // namespace opbench::results
