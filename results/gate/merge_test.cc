#include "results/gate/merge.h"

#include <gmock/gmock.h>

#include "results/error.h"
#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/gate/waivers.h"
#include "results/gate/writer.h"
#include "results/judge/summary.h"
#include "results/store/shards.h"
#include "results/store/timelines.h"
#include "results/testing/examples.h"
#include "results/testing/scratch.h"
#include "results/testing/stored.h"

namespace opbench::results {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Merge : public testing::Test {
 protected:
  static RunInfo shard(int number, const std::string& hash = "new") {
    RunInfo info = example_info(hash);
    info.label = "night";
    info.plan = "plan";
    info.shard = {number, 2};
    return info;
  }

  void store(const std::string& file, const RunInfo& info, const std::string& op, Verdict verdict,
             bool finish = true) {
    Database database = open_database(scratch / file, Database::Access::kWrite);
    CaseResult result = example_case(op, "auto", verdict);
    result.baseline = verdict == Verdict::kNew ? "" : "old";
    result.trials = {{0, 4, {1, {10, 11}}, {}}};
    RunWriter writer(database, info);
    writer.write({{result}}, {{example_decision(op, Ruling::kRight, 1)}});
    if (finish) writer.finish(1);
  }

  void store_history() {
    for (const char* op : {"a", "b"}) store("history", example_info("old"), op, Verdict::kNew);
    for (const char* copy : {"1", "2"}) copy_file(scratch / "history", scratch / copy);
  }

  std::vector<Merged> merge_in(const std::vector<std::string>& names) {
    std::vector<std::filesystem::path> files(names.size());
    std::ranges::transform(names, files.begin(),
                           [&](const std::string& name) { return scratch / name; });
    check_merge(target.file(), files);
    return merge(target, files);
  }

  std::string baselines(const Machine& machine = example_info().machine) {
    std::string text;
    for (const auto& entry : baselines_in(target, machine)) text += entry.second.build.hash + ' ';
    return text;
  }

  std::vector<int> row_counts() {
    std::vector<int> counts;
    for (const std::string table :
         {"run", "result", "trial", "decision", "baseline", "waiver", "shard"})
      counts.push_back(target.value<int>("SELECT count(*) FROM " + table).value());
    return counts;
  }

  Scratch scratch;
  Database target = open_database(scratch / "history", Database::Access::kWrite);
};

TEST_F(Merge, ShardsBecomeOneRunAndRepeatingAddsNothing) {
  store_history();
  store("1", shard(1), "a", Verdict::kFaster);
  store("2", shard(2), "b", Verdict::kSame);
  EXPECT_THAT(merge_in({"2"}).at(0).info.missing_shards, ElementsAre(1));
  EXPECT_EQ(summarise(read_run(target, 3)).status, Status::kBroken);
  for (int time = 0; time < 2; ++time) {
    EXPECT_EQ(merge_in({"1", "2", "history"}).at(0).cases, 2);
    EXPECT_EQ(summarise(read_run(target, 3)).status, Status::kClean);
    EXPECT_EQ(baselines(), "new old ");
    EXPECT_THAT(row_counts(), ElementsAre(3, 4, 4, 4, 3, 0, 2));
  }
  EXPECT_EQ(RunWriter(target, example_info()).lineage().head().number, 4);
}

TEST_F(Merge, AShardFromNothingMovesNoBaseline) {
  store("history", example_info("old"), "a", Verdict::kNew);
  store("1", shard(1), "a", Verdict::kNew);
  store("2", shard(2), "b", Verdict::kNew);
  EXPECT_EQ(merge_in({"1", "2"}).at(0).uncompared, 1);
  EXPECT_EQ(baselines(), "old new ");
}

TEST_F(Merge, AFinishedShardReplacesAnUnfinishedOneInAnyOrder) {
  store_history();
  store("1", shard(1), "a", Verdict::kSame);
  store("2", shard(2), "b", Verdict::kFaster, false);
  EXPECT_THAT(merge_in({"1", "2"}).at(0).info.missing_shards, ElementsAre(2));
  store("2", shard(2), "b", Verdict::kSlower);
  for (int time = 0; time < 2; ++time) {
    merge_in({"2"});
    EXPECT_EQ(summarise(read_run(target, 3)).status, Status::kFindings);
    EXPECT_EQ(baselines(), "old old ");
  }
}

TEST_F(Merge, ShardsOfOtherNightsAreRefused) {
  store("1", shard(1), "a", Verdict::kNew);
  RunInfo other = shard(2, "newer");
  other.git_commit = "another";
  store("2", other, "b", Verdict::kNew);
  EXPECT_THAT(
      [&] {
        merge_in({"1", "2"});
      },
      testing::ThrowsMessage<InputError>(HasSubstr("other builds")));
  EXPECT_EQ(row_counts()[0], 0);
}

TEST_F(Merge, EachCaseKeepsTheMachineAndBuildOfItsShard) {
  store_history();
  RunInfo gpu = shard(2, "with CUDA");
  gpu.machine.gpu = "GPU";
  store("1", shard(1), "a", Verdict::kSame);
  store("2", gpu, "b", Verdict::kSlower);
  merge_in({"1", "2"});
  std::map<std::string, Times> times;
  for (const Timeline& timeline : read_timelines(target, {"b/*", "", "", "", {whole_line(target)}}))
    times[timeline.machine] = timeline.tracks.at(0).times;
  EXPECT_THAT(times.at(gpu.machine.kind()), ElementsAre(41200));
  EXPECT_THAT(times.at(example_info().machine.kind()), ElementsAre(0, 41200, 0));
  accept(target, {"b/*", "", "me", "why"}, std::nullopt);
  EXPECT_EQ(baselines(), "old with CUDA ");
}

TEST_F(Merge, AWholeHistoryComesAlongWithItsWaivers) {
  store("other", example_info("old"), "a", Verdict::kNew);
  store("other", example_info("new"), "a", Verdict::kSlower);
  Database other = open_database(scratch / "other", Database::Access::kUpdate);
  accept(other, {"a/*", "", "me", "why"}, std::nullopt);
  store("history", example_info("own"), "b", Verdict::kNew);
  const std::string before = contents(other.file());
  for (int time = 0; time < 2; ++time) {
    merge_in({"other"});
    EXPECT_TRUE(holds(read_run(target, 3).cases.at(0).waiver));
    EXPECT_EQ(baselines(), "new own ");
    EXPECT_THAT(row_counts(), ElementsAre(3, 3, 3, 3, 3, 1, 0));
  }
  EXPECT_EQ(contents(other.file()), before);
}

}  // namespace
}  // namespace opbench::results
