#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

TEST_F(PythonPrograms, AReferenceFailsAWrongCallInVerifyAndInARun) {
  script(R"(
import numpy as np
def caching():
    kept = []
    def call(x):
        kept[:] = kept or [2 * x]
        return kept[0]
    return call
def scribbles(x):
    x[3] += 1
    return 2 * x
@opbench.case(op=["caches", "right", "rounds", "scribbles"])
def double(op):
    function = {"caches": caching(), "right": lambda x: x + x, "scribbles": scribbles,
                "rounds": lambda x: 2 * x.astype("float16").astype("float32")}[op]
    return opbench.checked(lambda x: spend(1e5) or function(x), opbench.operand(0, (500,)), reference=lambda x: 2 * x)
)");
  for (const std::string verb : {"verify", "run"}) {
    const Ending ending = command(verb + " --program bench.py --python $PYTHON --format json");
    EXPECT_EQ(ending.status, 3) << ending.err;
    EXPECT_THAT(ending.by_case("note"),
                ElementsAre(Pair("caches", HasSubstr("changed in place")), Pair("right", ""),
                            Pair("rounds", HasSubstr("expected")),
                            Pair("scribbles", HasSubstr("changed an input"))));
  }
}

TEST_F(PythonPrograms, WithoutAReferenceACheckedCallMustGiveWhatItsBaselineDid) {
  script(R"(
import kernels, numpy as np
@opbench.case
def checked():
    return opbench.checked(lambda x: spend(1e3 * kernels.COST) or x * kernels.COST, np.arange(9.0))
@opbench.case
def plain():
    return lambda: spend(1e3 * kernels.COST) or kernels.COST
@opbench.case
def unseeded():
    return opbench.checked(lambda: spend(1e5) or np.random.random(9))
)");
  write("kernels.py", "COST = 100");
  night();
  write("kernels.py", "COST = 50");
  const Ending changed = night();
  EXPECT_EQ(changed.status, 1) << changed.err;
  EXPECT_THAT(changed.by_case("verdict"),
              ElementsAre(Pair("checked", "changed"), Pair("plain", "faster"), Pair(_, "same")));
}

TEST_F(PythonPrograms, WeightsGiveTheChangeOfAModelAndWhatLiesOutsideItsOperators) {
  script(R"(
import kernels
@opbench.case
@opbench.whole
def model():
    return lambda: spend(1e3 * (4 * kernels.COST + 600))
@opbench.case
@opbench.weight(4)
def heavy():
    return lambda: spend(1e3 * kernels.COST)
@opbench.weight(2)
@opbench.case
def steady():
    return lambda: spend(2e5)
)");
  write("kernels.py", "COST = 100");
  night();
  write("kernels.py", "COST = 150");
  night();
  EXPECT_THAT(command("check").out,
              AllOf(StartsWith("FAIL"),
                    HasSubstr("Weighted change of 6 operator calls: +25.0% ±0.0; of the whole "
                              "model: +20.0% ±0.0. 20% of its time and "),
                    testing::ContainsRegex("heavy +4 +400 µs +600 µs +\\+50.0% +\\+20.0")));
}

TEST_F(PythonPrograms, CaptureNamesWhatIsWrongWithItsInput) {
  write("model.txt", "");
  write("model.py", "");
  write("mine.py", "# Mine.");
  for (const auto& [words, cause] : std::map<std::string, std::string>{
           {"absent.onnx --out a.py", "no file absent.onnx"},
           {"model.py", "--out is needed"},
           {"model.txt --out a.py", "give an .onnx file"},
           {"model.py --out mine.py", "is no captured script"},
           {"model.py --out a.py --set batch=many", "is not an extent"}}) {
    const Ending ending = command("capture --python $PYTHON " + words);
    EXPECT_EQ(ending.status, 2) << words;
    EXPECT_THAT(ending.err, HasSubstr(cause));
  }
  EXPECT_EQ(results::contents(folder / "mine.py"), "# Mine.");
}

}  // namespace
}  // namespace opbench::harness
