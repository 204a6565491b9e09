#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;
using testing::StartsWith;

class WrongKernelPrograms : public PythonPrograms {
 protected:
  Ending on(int version, const std::string& words) const {
    return command(
        fmt::format("{} --lib $BUILD/harness/libwrong_{}.so --format json", words, version));
  }
};

TEST_F(WrongKernelPrograms, ARunFailsEveryWrongKernelAndNoOther) {
  const Ending run = on(1, "run --mode never");
  EXPECT_EQ(run.status, 3);
  int failures = 0;
  for (const auto& [name, verdict] : run.by_case("verdict")) {
    const bool is_right = name.starts_with("right") || name.starts_with("drifts");
    EXPECT_EQ(verdict, is_right ? "new" : "failed") << name << run.by_case("note")[name];
    failures += is_right ? 0 : 1;
  }
  EXPECT_EQ(failures, 27);
  EXPECT_THAT(
      run.by_case("note"),
      AllOf(Contains(Pair(StartsWith("timed_only_when_watched"), HasSubstr("impossible speed"))),
            Contains(Pair(StartsWith("no_tail"), AllOf(HasSubstr("255x255"), HasSubstr("takes")))),
            Contains(Pair(StartsWith("no_epsilon"), HasSubstr("on zeros"))),
            Contains(Pair(StartsWith("undeclared_packing"), HasSubstr("constant"))),
            Contains(Pair(StartsWith("one_unwritten"), HasSubstr("out[77777]")))));
}

TEST_F(WrongKernelPrograms, VerifyFailsAllThatNeedNoTiming) {
  const Ending verified = on(1, "verify quick --mode never");
  for (const auto& [name, verdict] : verified.by_case("verdict")) {
    if (name.starts_with("timed_only")) continue;
    const bool is_right = name.starts_with("right") || name.starts_with("drifts");
    const bool is_bare = name.find("_bare") != std::string::npos;
    EXPECT_EQ(verdict, !is_right ? "failed" : is_bare ? "unchecked" : "passed") << name;
  }
}

TEST_F(WrongKernelPrograms, AChangedResultIsAFindingUntilItIsAccepted) {
  const std::string run = "run --op 'drifts*,right_random_bare' --threshold 100%";
  on(1, run);
  for (int night = 0; night < 2; ++night) {
    const Ending changed = on(2, run);
    EXPECT_EQ(changed.status, 1);
    EXPECT_THAT(changed.by_case("verdict"),
                ElementsAre(Pair(StartsWith("drifts_and_gains"), "changed"),
                            Pair(StartsWith("drifts_far"), "changed"), Pair(_, "same"),
                            Pair(_, "same"), Pair(_, "same")));
  }
  EXPECT_THAT(
      command("check --no-strict").out,
      AllOf(StartsWith("FAIL  2 changed results"), HasSubstr("its result is not the baseline's")));
  EXPECT_EQ(command("accept 'drifts*' --reason intended").status, 0);
  EXPECT_EQ(command("check").status, 0);
  EXPECT_EQ(on(2, run).status, 0);
}

TEST_F(WrongKernelPrograms, RivalsFromALibraryAndAScriptShareOneTableAndOnePlot) {
  write("norms.py", R"(
import numpy as np, opbench
def norm(x, w):
    return x * w / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-5)
@opbench.case(op=["right", "shifted", "own_inputs"], shape=["4x4"])
def rival(op, shape):
    x, w = opbench.operand(0, shape), opbench.operand(1, shape[1:])
    if op == "own_inputs":
        x, w = x + 1, w + 1
    return lambda: norm(x, w) + (op == "shifted")
)");
  const std::string words =
      " right right_slowly shifted own_inputs --program norms.py --python $PYTHON --set rows=200 "
      "--set n=128,256 --plot p.svg";
  for (const std::string verb : {"sweep", "compare"}) {
    const Ending ending = on(1, verb + words);
    ASSERT_EQ(ending.status, 0) << ending.err;
    std::multimap<std::string, std::string> outputs;
    const rapidjson::Document json = ending.json();
    for (const auto& row : json["rivals"].GetArray()) {
      outputs.emplace(row["kernel"].GetString(), row["outputs"].GetString());
      if (row["kernel"] == "right_slowly") {
        EXPECT_GT(row["ratio"].GetDouble(), 1);
        EXPECT_FALSE(row["wins"].GetBool());
      }
    }
    for (const auto& expected : {Pair("wrong: right", "agree"), Pair("norms.py: right", "agree"),
                                 Pair("right_slowly", "agree"), Pair("shifted", "differ"),
                                 Pair("own_inputs", "other inputs")})
      EXPECT_THAT(outputs, Contains(expected).Times(2));
    EXPECT_THAT(
        results::contents(folder / "p.svg"),
        AllOf(HasSubstr(">right_slowly<"), HasSubstr(">time<"), Not(HasSubstr("translate(0 4"))));
  }
}

TEST_F(WrongKernelPrograms, ADtypeThatOnlyOneRivalHasIsLeftOut) {
  write("two.py", R"(
import opbench
@opbench.case(shape=[8], dtype=["float32", "float64"])
def wide(shape, dtype): return lambda: None
@opbench.case(shape=[8], dtype=["float32"])
def narrow(shape, dtype): return lambda: None
)");
  const Ending ending =
      command("compare wide narrow --program two.py --python $PYTHON --format json");
  ASSERT_EQ(ending.status, 0) << ending.err;
  EXPECT_THAT(ending.by_case("dtype"), ElementsAre(Pair(_, "float32"), Pair(_, "float32")));
}

TEST_F(WrongKernelPrograms, AWrongRivalWinsNothing) {
  const Ending ending = on(1, "sweep right no_normalising");
  EXPECT_EQ(ending.status, 3);
  const rapidjson::Document json = ending.json();
  ASSERT_EQ(json["rivals"].Size(), 1U);
  EXPECT_EQ(json["rivals"][0]["kernel"], "right");
}

}  // namespace
}  // namespace opbench::harness
