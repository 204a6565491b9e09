#include <fmt/format.h>

#include "harness/names.h"
#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::HasSubstr;

constexpr const char* kFixture = OPBENCH_SOURCE_DIR "/harness/testing/regions.cc";

int line_of(const std::string& region) {
  const Values lines = results::lines_in(results::contents(kFixture));
  const auto is_it = [&](const std::string& line) { return line.ends_with("// " + region); };
  return static_cast<int>(std::ranges::find_if(lines, is_it) - lines.begin()) + 1;
}

// These tests need the cores to themselves.
class RegionAudit : public Program {
 protected:
  Ending command(const std::string& line) const {
    return shell("export OMP_NUM_THREADS=2; " + line);
  }

  std::string ask(const std::string& sql) const {
    return trim(
        shell("opbench query --format csv \"" + sql + "\" | tail -n +2 | tr -d '\\r\"'").out);
  }

  // `facts` are the function, the calls and the threads. Only a busy machine may keep a verdict
  // open.
  void expect_region(const std::string& name, const std::string& region, const std::string& facts,
                     const std::string& verdict, const std::string& condition = "TRUE") const {
    const std::string rows = fmt::format(
        " FROM regions WHERE run = (SELECT max(run) FROM runs) AND case_name = '{}' AND line = {}"
        " AND file LIKE '%/regions.cc' AND {}",
        name, line_of(region), condition);
    EXPECT_EQ(ask("SELECT function, round(calls, 1), threads_used" + rows), facts) << name;
    const std::string note = ask("SELECT note" + rows);
    const bool lacked_cores = note.ends_with("busy") || note.ends_with("usable CPU");
    EXPECT_EQ(ask("SELECT verdict" + rows), lacked_cores ? "inconclusive" : verdict)
        << name << ": " << note;
  }
};

class BothRuntimes : public RegionAudit, public testing::WithParamInterface<std::string> {
 protected:
  void compile(const std::string& flags) const {
    const Ending built = shell(
        fmt::format("{} -std=c++20 -O2 -fopenmp '{}' {} -lbenchmark", GetParam(), kFixture, flags));
    ASSERT_EQ(built.status, 0) << built.err;
  }
};

TEST_P(BothRuntimes, EachRegionOfAProgramIsJudgedAtItsLine) {
  compile("-g -o bench");
  const Ending run = command("opbench run --program bench --omp-audit --format json");
  EXPECT_EQ(run.coverage(), "new 10") << run.err;
  expect_region("eager", "eager", "eager,1,2", "wrong");
#ifdef __x86_64__
  expect_region("shy", "shy", "shy,1,1", "wrong");
#endif
  expect_region("sound", "sound", "sound,1,2", "right");
  expect_region("sound", "inner", "sound,2,1", "not audited");
  expect_region("mixed", "mixed", "mixed,3,2", "wrong", "calls > 2");
  expect_region("mixed", "mixed", "mixed,1,2", "right", "calls < 2");
  expect_region("many", "eager", "eager,100,2", "wrong");
  expect_region("paused", "eager", "eager,2,2", "wrong");
  EXPECT_EQ(ask("SELECT count(*) FROM regions WHERE case_name = 'paused'"), "1");
  expect_region("fixed/iterations:3/repeats:1", "eager", "eager,1,2", "wrong");

  expect_region("fragile", "eager", "eager,1,2", "wrong");
  expect_region("fragile", "hangs", "fragile,1,2", "not audited", "note LIKE '%hung'");
  expect_region("fragile", "crashes", "fragile,1,1", "not audited");

  EXPECT_EQ(ask("SELECT case_name, threads_used FROM omp_decisions WHERE case_name LIKE 'p%l%'"
                " AND verdict != 'right' ORDER BY 1"),
            "plain,1\npooled,3");
}

// Its runtime is loaded privately, as a wheel's is.
TEST_P(BothRuntimes, AScriptsStrippedModuleIsNamedByItsOffset) {
  compile("-s -shared -fPIC -o libloops.so");
  std::ofstream(folder / "bench.py") << R"(
import ctypes, os, opbench
@opbench.case()
def loops():
    return ctypes.CDLL(os.path.abspath("libloops.so")).eager
)";
  const Ending run =
      command("opbench run --program bench.py --python " OPBENCH_PYTHON " --omp-audit");
  EXPECT_THAT(run.out, HasSubstr("libloops.so+0x")) << run.err;
  EXPECT_EQ(ask("SELECT module, line, calls, threads_used, never_ns < auto_ns FROM regions"),
            "libloops.so,,1,2,1");
}

INSTANTIATE_TEST_SUITE_P(RegionAudit, BothRuntimes, testing::Values("g++", "clang++"),
                         [](const auto& one) { return one.index == 0 ? "Gcc" : "Clang"; });

TEST_F(RegionAudit, AKernelsPlainPragmaIsCountedAndNeverIsOneThread) {
  command("opbench run --lib $BUILD/harness/libregions.so --shape 8");
  EXPECT_EQ(ask("SELECT op, mode, threads_used FROM timings ORDER BY 1, 2"),
            "eager,auto,2\nmodes,always,2\nmodes,auto,2\nmodes,never,1");
  EXPECT_EQ(ask("SELECT count(*) FROM regions"), "0");
}

TEST_F(RegionAudit, AKernelsRegionIsAuditedAndThenSeenFixed) {
  const std::string night =
      "opbench run --lib $BUILD/harness/libregions.so --op eager --shape 8 --omp-audit";
  const Ending first = command(night);
  expect_region("eager/forward/float32/8/auto", "eager", "eager,1,2", "wrong");
  EXPECT_EQ(first.status, ask("SELECT verdict FROM regions") == "wrong" ? 1 : 0);
  command("FIXTURE_MENDED=1 " + night);
  expect_region("eager/forward/float32/8/auto", "eager", "eager,1,1", "right", "threads_used = 1");
}

TEST_F(RegionAudit, AComparisonPassesARegionThatItsBaseShares) {
  const Ending both = command(
      "cp $BUILD/harness/libregions.so old.so; echo >>old.so; opbench compare old.so "
      "$BUILD/harness/libregions.so --op eager --shape 8 --omp-audit --no-strict");
  EXPECT_EQ(both.status, 0) << both.out;
  EXPECT_THAT(both.out,
              AllOf(HasSubstr("eager at regions.cc"),
                    testing::AnyOf(HasSubstr("that the base shares"), HasSubstr("inconclusive"))));
}

TEST_F(RegionAudit, ALargeTeamFailsNoCase) {
  const Ending run = shell(
      "ulimit -n 256; opbench run --op add,transpose,sum --pass forward --shape 307200 --threads "
      "3,64 --format json");
  EXPECT_EQ(run.coverage(), "new 18") << run.out;
}

}  // namespace
}  // namespace opbench::harness
