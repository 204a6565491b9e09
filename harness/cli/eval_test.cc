#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

class EvalCommand : public Program {
 protected:
  Ending eval(const std::string& arguments, const std::string& input) const {
    folder.write("in", input);
    return shell("opbench eval " + arguments + " < in");
  }
};

TEST_F(EvalCommand, GivesALineOfResultsForALineOfOperands) {
  EXPECT_EQ(eval("sqrt", "2\n-1\ninf\n0x1p-2\n").out, "1.4142135\nnan\ninf\n0.5\n");
  EXPECT_EQ(eval("sqrt --dtype float16 --hex", "2").out, "0x1.6ap+0\n");
  EXPECT_EQ(eval("_plus --dtype int64", "9007199254740993 9223372036854775807\n").out,
            "-9214364837600034816\n");
  EXPECT_EQ(eval("mul --pass backward", "2 3 4\n").out, "8 6\n");
  EXPECT_EQ(eval("add_n", "1\n1 2 3 4 5\n").out, "1\n15\n");
}

TEST_F(EvalCommand, ScalarsFollowTheOperandsOrComeFromSet) {
  EXPECT_EQ(eval("rsub_scalar --set scalar=10", "1\n1 0x1p-1\n").out, "9\n-0.5\n");
  EXPECT_EQ(eval("mul_scalar --dtype int8", "100 2\n101 0.5\n").out, "-56\n50.5\n");
}

TEST_F(EvalCommand, ReadsFilesAsPeopleSaveThem) {
  EXPECT_EQ(eval("add", "\xef\xbb\xbf# a, b\r\n1, 2\r\n\r\n\t+3\t4E0 \r\n").out, "3\n7\n");
}

TEST_F(EvalCommand, BadInputNamesTheLine) {
  for (const auto& [input, message] :
       {std::pair{"1 2\n1\n", "line 2: add forward takes 2 operands, not 1"},
        {"1 two", "line 1: \"two\" is not a number"},
        {"1 300", "\"300\" is not a value of int8"},
        {"1 0.5", "\"0.5\" is not a value of int8"}}) {
    const Ending ending = eval("add --dtype int8", input);
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace opbench::harness
