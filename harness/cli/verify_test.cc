#include <fmt/ranges.h>

#include "harness/testing/program.h"
#include "opbench/ops/dtype.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

class EveryInstructionSet : public Program, public testing::WithParamInterface<const char*> {};

TEST_P(EveryInstructionSet, AgreesWithTheReferences) {
  const std::string program = std::string("OPBENCH_ISA=") + GetParam() + " opbench ";
  if (shell(program + "list").err.find("this processor runs") != std::string::npos)
    GTEST_SKIP() << "this processor lacks it";
  const Ending verified = shell(program + "verify");
  EXPECT_EQ(verified.status, 0) << verified.out << verified.err;
  EXPECT_THAT(verified.out, testing::ContainsRegex(
                                "^PASS(  [0-9,]+ cases: [0-9,]+ passed|, but not every case was "
                                "checked\\. [0-9,]+ cases: [0-9,]+ passed, [0-9]+ skipped)\\."));
}

INSTANTIATE_TEST_SUITE_P(Catalog, EveryInstructionSet,
                         testing::Values("sse2", "avx2", "avx512", "baseline"),
                         [](const auto& isa) { return std::string(isa.param); });

using VerifyCommand = Program;

TEST_F(VerifyCommand, OtherAttributesAgreeToo) {
  const std::map<std::string, std::string> selections{
      {"'*_scalar,smooth_l1'", "--set scalar=0,-3,300,0.3,-2.5,1e-7 --shape 1155"},
      {"clip", "--set low=-1.5,9 --shape 1155"},
      {"sgd_mom_update", "--set clip_gradient=0,0.5 --set rescale_grad=0.25 --shape 1155"},
      {"add_n", "--set inputs=1,2,9 --shape 1155 --request inplace,add"},
      {"'broadcast_*'", "--set stretch=MKL+MK1,1KL+M1L,1KL+M11,111+MKL --shape 9x31x35"},
      {"'sum,mean,max,argmax,*softmax'",
       "--set axis=2 --set axes=1,2 --shape 3x4x9x5 --request write,add"},
      {"layer_norm", "--set axes=2 --set eps=0,0.5 --shape 70x5x9 --request write,add"},
      {"transpose", "--set axis=0,1 --set other_axis=1,2 --shape 3x17x35"},
      {"split", "--set axis=0,1 --set slices=1,3 --shape 6x9x4 --request write,add"}};
  for (const auto& [op, selection] : selections) {
    const Ending verified =
        shell(fmt::format("opbench verify quick --mode never --dtype {} --op {} {}",
                          fmt::join(ops::kDTypeNames, ","), op, selection));
    EXPECT_EQ(verified.status, 0) << verified.out << verified.err;
  }
}

TEST_F(VerifyCommand, AMismatchComesWithACommandThatReplaysIt) {
  const Ending first = shell("opbench verify --lib $FAULTY --op idle,crashes,eager --seed 41");
  EXPECT_EQ(first.status, 3);
  EXPECT_THAT(first.out, testing::AllOf(HasSubstr("SIGSEGV"), HasSubstr("unchecked")));
  const std::size_t line = first.out.find("idle/");
  const std::size_t start = first.out.find("opbench verify", line);
  const Ending again = shell(first.out.substr(start, first.out.find('\n', start) - start));
  EXPECT_EQ(again.status, 3);
  EXPECT_THAT(again.out, testing::AllOf(HasSubstr("1 case: 1 failed"),
                                        HasSubstr(first.out.substr(line, start - line))));
}

TEST_F(VerifyCommand, QuickAndNightlyCoverEveryOperator) {
  const std::string operators =
      shell("opbench list --ops --format csv | sed 1d | cut -d, -f1 | sort").out;
  EXPECT_GE(std::ranges::count(operators, '\n'), 85);
  EXPECT_EQ(shell("opbench list quick | cut -d/ -f1 | sort -u").out, operators);
  EXPECT_EQ(shell("opbench list nightly | cut -d/ -f1 | sort -u").out, operators);
}

TEST_F(VerifyCommand, AUsersReferenceHoldsUnderEveryRequest) {
  const Ending right = shell("opbench verify --lib $V1 --op cube --format json");
  EXPECT_EQ(right.status, 0) << right.out;
  EXPECT_GT(right.json()["cases"][0]["checked"].GetInt(), 1000);
  EXPECT_EQ(shell("opbench verify --lib $FAULTY --op miscounts --request add").status, 3);
}

}  // namespace
}  // namespace opbench::harness
