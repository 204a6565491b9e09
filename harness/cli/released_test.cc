// Each released format has a fixture, which holds two runs of an example library and their archive.
// The release that wrote the format made its fixture, on x86-64.
#include <gmock/gmock.h>

#include "harness/testing/program.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

class Released : public Program, public testing::WithParamInterface<std::size_t> {
 protected:
  void SetUp() override {
    ASSERT_EQ(shell("tar -xf '" OPBENCH_SOURCE_DIR "/harness/testing/released/" +
                    std::to_string(GetParam()) + ".tar.gz'")
                  .status,
              0);
  }
};

TEST_P(Released, TheDatabaseOpensWhole) {
  const std::string file = results::contents(folder / "opbench.db");
  // This is what the release printed.
  const Ending then{0, results::contents(folder / "check.json"), ""};
  for (const std::string database : {"opbench.db", "merged.db"}) {
    shell("opbench merge opbench.db --db merged.db");
    const Ending now = shell("opbench check --format json --db " + database);
    EXPECT_EQ(now.by_case("verdict"), then.by_case("verdict"));
    EXPECT_EQ(now.by_case("verdict", "omp"), then.by_case("verdict", "omp"));
    EXPECT_EQ(now.json()["cases"][0]["time_ns"], then.json()["cases"][0]["time_ns"]);
  }
  EXPECT_EQ(results::contents(folder / "opbench.db"), file);
}

#ifdef __x86_64__
TEST_P(Released, TheArchivedLibraryStillServesAsABaseline) {
  const Ending run = shell(
      "opbench run --lib $BUILD/suites/libexample.so --op cube --shape 784 --mode never "
      "--trust-archive --no-strict --format json");
  EXPECT_LT(run.status, 2) << run.err;
  EXPECT_THAT(shell("opbench query 'SELECT count(baseline_ns) > 0 AS paired FROM samples WHERE run "
                    "= 3' --format csv")
                  .out,
              testing::ContainsRegex("paired\r?\n1"));
}
#endif

INSTANTIATE_TEST_SUITE_P(Formats, Released,
                         testing::Range<std::size_t>(1, results::migrations().size() + 1));

}  // namespace
}  // namespace opbench::harness
