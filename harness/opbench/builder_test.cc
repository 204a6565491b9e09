#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::SizeIs;

class ShapedKernels : public Program {
 protected:
  // $S1 and $S2 are the two versions of the library.
  Ending with_shaped(const std::string& line) const {
    return shell("S1=$BUILD/harness/libshaped_1.so S2=$BUILD/harness/libshaped_2.so; " + line);
  }

  // Runs both versions in turn, and returns the names of the cases that got slower.
  std::vector<std::string> slower_cases(const std::string& selection) const {
    with_shaped("opbench run --lib $S1 " + selection);
    std::vector<std::string> names;
    for (const auto& [name, verdict] :
         with_shaped("opbench run --lib $S2 --threshold 100% --format json " + selection)
             .by_case("verdict")) {
      if (verdict == "slower") names.push_back(name);
    }
    return names;
  }
};

TEST_F(ShapedKernels, ASlowdownThatShowsOnlyOnDenormalsIsFound) {
  EXPECT_THAT(slower_cases("--op fears_denormals --data uniform,zeros,denormal,large"),
              ElementsAre("fears_denormals/forward/float32/4096/auto/n=4096/data=denormal"));
}

TEST_F(ShapedKernels, ASlowdownThatShowsOnlyOnStridedInputIsFound) {
  EXPECT_THAT(slower_cases("--op fears_strides --layout contiguous,strided"),
              ElementsAre("fears_strides/forward/float32/4096/auto/n=4096/layout=strided"));
}

TEST_F(ShapedKernels, ASumsToleranceGrowsButStillCatchesALostTerm) {
  const std::string verify =
      "opbench verify quick --op sum_rows --format json --layout contiguous,strided,transposed "
      "--lib ";
  EXPECT_THAT(with_shaped(verify + "$S1 --set k=1,500,2^16").by_case("verdict"),
              AllOf(SizeIs(9), Each(Pair(_, "passed"))));
  EXPECT_THAT(with_shaped(verify + "$S2").by_case("verdict"),
              AllOf(SizeIs(6), Each(Pair(_, "failed"))));
}

TEST_F(ShapedKernels, DimensionsAndFlopsReachNamesSqlAndPlots) {
  const Ending sweep =
      with_shaped("opbench sweep sum_rows --lib $S1 --set rows=2,5 --set k=2^4..2^6 --plot p.svg");
  EXPECT_THAT(sweep.out, AllOf(HasSubstr("sum_rows/forward/float32/rows=5: at best"),
                               HasSubstr("GFLOP/s  of roof")));
  EXPECT_THAT(results::contents(folder / "p.svg"), AllOf(HasSubstr(">k<"), HasSubstr("GFLOP/s")));
  Database database(folder / "opbench.db", Database::Access::kRead);
  EXPECT_EQ(
      database.value<std::string>(
          "SELECT case_name FROM timings WHERE json_extract(dimensions, '$.k') = 32 AND flops = 160"
          " AND gflop_per_s > 0 AND roof_share > 0"),
      "sum_rows/forward/float32/5x32/auto/rows=5/k=32");
}

TEST_F(ShapedKernels, APoolGetsItsTeamFromTheModeAndHasADecision) {
  const Ending run = with_shaped("opbench run --lib $S2 --op pooled --threads 2 --format json");
  EXPECT_THAT(run.by_case("verdict", "omp"),
              ElementsAre(Pair(_, testing::AnyOf("wrong", "inconclusive"))));
  EXPECT_EQ(Database(folder / "opbench.db", Database::Access::kRead)
                .value<std::string>("SELECT group_concat(threads_used) FROM"
                                    " (SELECT threads_used FROM timings ORDER BY mode)"),
            "2,1,1");
}

TEST_F(ShapedKernels, AKernelThatMisreadsItsOperandsFailsWithTheCause) {
  EXPECT_THAT(with_shaped("opbench run --lib $S1 --op mistyped").out,
              HasSubstr("asked for output 0 as float64, but declares it as float32"));
}

TEST_F(ShapedKernels, EveryCatalogOperatorTakesEveryLayoutAndKindOfData) {
  const std::string verify =
      "opbench verify quick --dtype float32 --mode always --format json --shape 9x35 ";
  for (const std::string axis :
       {"--layout strided,transposed", "--data zeros,denormal,special,large"}) {
    const Ending verified = shell(verify + axis);
    EXPECT_EQ(verified.status, 0) << axis;
    EXPECT_THAT(verified.by_case("verdict"), Contains(Pair(_, "passed")).Times(testing::Gt(300)));
  }
}

TEST_F(ShapedKernels, ALibraryFromBeforeStridesSkipsThemAndTakesAnyData) {
  ASSERT_EQ(shell("tar -xf '" OPBENCH_SOURCE_DIR "/harness/testing/released/3.tar.gz'").status, 0);
#ifdef __x86_64__
  const Ending run = shell(
      "opbench run --db new.db --lib opbench.db.libraries/*.so --op cube --shape 8 --mode never"
      " --layout contiguous,strided --data denormal --format json");
  EXPECT_THAT(run.by_case("verdict"),
              ElementsAre(Pair(testing::EndsWith("never/data=denormal"), "new"),
                          Pair(HasSubstr("layout=strided"), "skipped")));
#endif
}

}  // namespace
}  // namespace opbench::harness
