#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::UnorderedElementsAre;

class SuitePrograms : public PythonPrograms {
 protected:
  void SetUp() override {
    write("clock.py", kScriptedClock);
    set_cost(1000);
  }

  void set_cost(int ns) const {
    write("mine.py", fmt::format("import clock\ndef work(times=1):\n    clock.spend({} * times)\n"
                                 "    return times\n",
                                 ns));
  }

  Ending gate(const std::string& words) const {
    return shell("export PYTHONPATH=$PWD PYTHONDONTWRITEBYTECODE=1; opbench " +
                 words.substr(0, words.find(' ')) + " --python " OPBENCH_PYTHON " --format json" +
                 words.substr(words.find(' ')));
  }

  static std::map<std::string, double> times_in(const Ending& ending) {
    std::map<std::string, double> times;
    const rapidjson::Document document = ending.json();
    for (const auto& c : document["cases"].GetArray()) {
      if (c["time_ns"].IsNumber()) times[c["case"].GetString()] = c["time_ns"].GetDouble();
    }
    return times;
  }
};

TEST_F(SuitePrograms, AsvBenchmarksKeepTheirNamesSetUpsAndSkips) {
  write("asv.conf.json", "{\n// \"benchmark_dir\": \"other\",\n\"benchmark_dir\": \"marks\"}");
  write("marks/__init__.py", "");
  write("marks/common.py", "from mine import work\n");
  write("marks/broken.py", "import absent\n");
  write("marks/inner/__init__.py", "");
  write("marks/inner/sums.py", R"(
from ..common import work
class Sizes:
    params = [[1, 2], ["a"]]
    def setup(self, n, word):
        work(1000)
        if n == 1: raise NotImplementedError("too small")
    def time_sum(self, n, word): work(n)
class Once:
    number = 1
    def setUp(self): self.items = [work(50) - 47]
    def time_pop(self): work(self.items.pop())
class Cached:
    def setup_cache(self):
        open("size", "w").write("2")
        return 2
    def time_read(self, cache): work(cache * int(open("size").read()))
class Untidy:
    def teardown(self): raise OSError("cannot tidy")
    def time_it(self): pass
def track_count(): return 1
)");
  const Ending ending = gate("run --program .");
  EXPECT_EQ(ending.status, 3);
  EXPECT_THAT(times_in(ending),
              UnorderedElementsAre(Pair("inner.sums.Sizes.time_sum(2, 'a')", 2000),
                                   Pair("inner.sums.Once.time_pop", 3000),
                                   Pair("inner.sums.Cached.time_read", 4000)));
  auto notes = ending.by_case("note");
  EXPECT_EQ(notes["inner.sums.Sizes.time_sum(1, 'a')"], "too small");
  EXPECT_THAT(notes["inner.sums.track_count"], HasSubstr("a track_ benchmark"));
  EXPECT_THAT(notes["inner.sums.Untidy.time_it"], HasSubstr("cannot tidy"));
  EXPECT_THAT(notes["broken"], HasSubstr("No module named 'absent'"));
  EXPECT_FALSE(exists(folder / "size"));
}

TEST_F(SuitePrograms, ANewAsvVersionIsComparedOnItsNewWork) {
  const auto edition = [&](int number) {
    write("marks/a.py", fmt::format("from mine import work\ndef time_it(): work({0})\n"
                                    "time_it.version = '{0}'\n",
                                    number));
  };
  edition(1);
  EXPECT_EQ(gate("run --program marks").status, 0);
  edition(5);
  EXPECT_THAT(gate("run --program marks/").by_case("verdict"),
              ElementsAre(Pair("a.time_it", "same")));
  set_cost(2000);
  const Ending slower = gate("run --program marks");
  EXPECT_EQ(slower.status, 1);
  EXPECT_DOUBLE_EQ(slower.json()["cases"][0]["ratio"].GetDouble(), 2);
  EXPECT_EQ(shell("opbench accept '*' --reason meant && opbench prune").status, 0);
  EXPECT_EQ(gate("run --program marks").coverage(), "compared 1");
}

TEST_F(SuitePrograms, AsvsPeakMemoryIsGatedByDefault) {
  write("marks/a.py", "def peakmem_text(): b'x' * size\nsize = 10_000_000\n");
  EXPECT_EQ(gate("run --program marks").status, 0);
  write("marks/a.py", "def peakmem_text(): b'x' * size\nsize = 40_000_000\n");
  const Ending ending = gate("run --program marks");
  EXPECT_THAT(ending.by_case("verdict"), ElementsAre(Pair("a.peakmem_text", "slower")));
  EXPECT_THAT(ending.by_case("metric"), ElementsAre(Pair("a.peakmem_text", "peak_memory")));
}

TEST_F(SuitePrograms, PytestRunsItsFixturesMarksAndAssertions) {
  write("pytest.ini", "[pytest]\naddopts = --strict-markers --benchmark-min-rounds=9\n");
  write("tests/conftest.py", "import pytest\n@pytest.fixture\ndef two(): return 2\n");
  write("tests/test_all.py", R"(
import pytest
from mine import work
@pytest.mark.parametrize("n", [1, 3])
def test_sizes(benchmark, two, n): assert benchmark(work, times=two * n) == two * n
def test_wrong(benchmark):
    result = benchmark(work)
    assert benchmark.stats["mean"] == benchmark.stats.stats.min == 1e-6
    assert result == 0
def test_rounds(benchmark):
    assert benchmark.pedantic(list.pop, setup=lambda: (([work(9)],), {}), rounds=3) == 9
def test_once(benchmark):
    items = [work(4)]
    benchmark.pedantic(lambda: work(items.pop()))
@pytest.mark.benchmark
def test_whole(two): work(two + 3)
@pytest.mark.skip(reason="not here")
def test_skipped(benchmark): pass
def test_plain(): assert False
)");
  const Ending ending = gate("run --program tests");
  EXPECT_EQ(ending.status, 3);
  EXPECT_EQ(ending.coverage(), "new 5, skipped 1, failed 1");
  auto times = times_in(ending);
  EXPECT_EQ(times["tests/test_all.py::test_sizes[3]"], 6000);
  EXPECT_LT(times["tests/test_all.py::test_rounds"], 1);
  EXPECT_EQ(times["tests/test_all.py::test_once"], 4000);
  EXPECT_EQ(times["tests/test_all.py::test_whole"], 5000);
  auto notes = ending.by_case("note");
  EXPECT_THAT(notes["tests/test_all.py::test_wrong"], HasSubstr("assert 1 == 0"));
  EXPECT_EQ(notes["tests/test_all.py::test_skipped"], "not here");
  EXPECT_THAT(gate("run --program tests -- --no-such-flag").err, HasSubstr("--no-such-flag"));
}

TEST_F(SuitePrograms, InitFindsPytestsBenchmarksAndACommitIsTheirBase) {
  write("tests/__init__.py", "");
  write("tests/test_it.py", "from mine import work\ndef test_work(benchmark): benchmark(work)\n");
  shell("git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm first");
  EXPECT_THAT(shell("opbench init").out, HasSubstr("pytest"));
  set_cost(3000);
  const Ending ending = gate("compare git:HEAD tests");
  EXPECT_THAT(ending.by_case("verdict"),
              ElementsAre(Pair("tests/test_it.py::test_work", "slower")));
}

TEST_F(SuitePrograms, AScriptsAllocationsAndPeakAreCounted) {
  const auto count = [&](int blocks) {
    write("bench.py", fmt::format("import opbench\n@opbench.case\ndef make():\n"
                                  "    return lambda: [bytes(10_000) for _ in range({})]\n",
                                  blocks));
    return gate("run --program bench.py --metric allocations,peak_memory");
  };
  EXPECT_EQ(count(2).coverage(), "new 2");
  const Ending ending = count(3);
  EXPECT_EQ(ending.status, 1);
  const rapidjson::Document document = ending.json();
  std::map<std::string, double> gains;
  for (const auto& c : document["cases"].GetArray())
    gains[c["metric"].GetString()] = c["value"].GetDouble() - c["baseline_value"].GetDouble();
  EXPECT_EQ(gains["allocations"], 1);
  EXPECT_NEAR(gains["peak_memory"], 10'000, 200);
}

TEST_F(SuitePrograms, ExplainJoinsPythonsFramesAndNamesThePackageAndItsVersions) {
  const auto release = [&](const std::string& environment, int version, const std::string& step) {
    install(environment, 1);
    const std::string site = shell("printf %s " + environment + "/lib/*/site-packages").out;
    write(site + "/kernels/cost.py",
          "COST = 1\nclass Table:\n    def total(self):\n        return " + step +
              "\n    def check(self):\n        return sum(range(3000))\n");
    write(fmt::format("{}/kernels-{}.0.dist-info/RECORD", site, version),
          fmt::format("kernels/cost.py,,\nkernels-{}.0.dist-info/RECORD,,\n", version));
  };
  release("old", 1, "sum(range(100))");
  release("new", 2, "sum(range(100)) + self.check()");
  write("bench.py",
        "import opbench, kernels\n@opbench.case\ndef total():\n"
        "    return kernels.cost.Table().total\n");
  EXPECT_EQ(command("compare old new --program bench.py").status, 1);
  EXPECT_THAT(command("explain total").out,
              AllOf(HasSubstr("a new call of Table.check (cost.py:6, kernels)"),
                    HasSubstr("called from Table.total (cost.py:4, kernels)"),
                    HasSubstr("kernels went from 1.0 to 2.0")));
}

}  // namespace
}  // namespace opbench::harness
