#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

class TuneCommand : public Program {
 protected:
  void SetUp() override {
    if (OPBENCH_TUNING == 0) GTEST_SKIP() << "built without tuning";
  }
};

TEST_F(TuneCommand, EveryKernelOfTheCatalogHasACost) {
  const rapidjson::Document costs =
      shell("opbench tune --dtype float32 --threads 2 --format json").json();
  const rapidjson::Document cases =
      shell("opbench list --shape 8 --mode auto --format json").json();
  // matmul has no flat shape, and needs oneDNN.
  const auto is_flat = [](const auto& kernel) { return kernel["op"] != "matmul"; };
  EXPECT_EQ(std::ranges::count_if(costs["kernels"].GetArray(), is_flat), cases["cases"].Size());
  for (const auto& kernel : costs["kernels"].GetArray()) {
    EXPECT_GT(kernel["element_ns"].GetDouble(), 0);
    EXPECT_GT(kernel["crossover"].GetInt64(), 64);
  }
}

TEST_F(TuneCommand, ASavedProfileDecidesAndOneFromElsewhereIsRefused) {
  // With one thread no fork is timed, so a busy machine cannot spoil the profile.
  ASSERT_EQ(shell("opbench tune --op relu --dtype float32 --threads 1 --out saved").status, 0);
  shell(
      "sed -e 's|^kernel relu/forward/float32 .*|kernel relu/forward/float32 2|' -e 's/^end/fork 2 "
      "1000 0\\nend/' saved > edited");
  const std::string tune =
      " opbench tune --op relu --pass forward --dtype float32 --threads 2 --format json";
  EXPECT_EQ(shell("OPBENCH_PROFILE=edited" + tune).json()["kernels"][0]["crossover"].GetInt(),
            1001);
  const rapidjson::Document run = shell(
                                      "OPBENCH_PROFILE=edited opbench run --op relu --pass forward "
                                      "--shape 1000,1001 --threads 2 --mode auto --format json")
                                      .json();
  EXPECT_EQ(run["cases"][0]["threads_used"].GetInt(), 1);
  EXPECT_EQ(run["cases"][1]["threads_used"].GetInt(), 2);

  const Ending refused =
      shell("sed 's/^machine /machine Another /' saved > other; OPBENCH_PROFILE=other" + tune);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err,
              HasSubstr("tuning profile other: it is for another kind of machine, Another "));
}

TEST_F(TuneCommand, SaysWhyThereIsNothingToTune) {
  EXPECT_THAT(shell("OPBENCH_TUNING=off opbench tune --op relu").err, HasSubstr("tuning is off"));
  EXPECT_THAT(shell("opbench tune --lib $V1 --op scale").err, HasSubstr("has no tuner"));
}

}  // namespace
}  // namespace opbench::harness
