#include "harness/subjects/python/cases.h"

#include <gmock/gmock.h>

namespace opbench::harness {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class ScriptCases : public testing::Test {
 protected:
  // The selectors and the suite are both written as a suite's text.
  static Target asking(const std::string& selectors, const std::string& suite = "") {
    Target target{"", parse_suite(suite.empty() ? "dtype = 'int8'" : suite, "suite")};
    target.suite.is_default = suite.empty();
    if (!selectors.empty()) target.selectors = parse_suite(selectors, "selectors").blocks[0];
    return target;
  }

  Values names(const std::string& selectors, const std::string& suite = "") const {
    Values found;
    for (const Case& c : script_cases(script, asking(selectors, suite))) found.push_back(c.name);
    return found;
  }

  Case only(const std::string& selectors) const {
    return script_cases(script, asking(selectors)).at(0);
  }

  Script script{{{"tanh", {{"shape", {"784"}}, {"dtype", {"float32", "f2"}}}},
                 {"matmul", {{"shape", {"8x8"}}}},
                 {"text", {{"op", {"split"}}, {"n", {"1"}}, {"mode", {"wrap"}}}},
                 {"plain"}}};
};

TEST_F(ScriptCases, AreNamedLikeOperatorsWhereTheyHaveThoseAxes) {
  EXPECT_THAT(names(""),
              ElementsAre("tanh/forward/float32/784/auto", "tanh/forward/784/auto/dtype=f2",
                          "matmul/forward/8x8/auto", "split/mode=wrap/n=1", "plain"));
}

TEST_F(ScriptCases, ShapesAndAttributesAreReplacedAndTheRestNarrow) {
  EXPECT_THAT(names("shape = '2^3..2^4'\ndtype = 'float32'"),
              ElementsAre("tanh/forward/float32/8/auto", "tanh/forward/float32/16/auto"));
  EXPECT_THAT(names("op = 'mat*'\nshape = '64,2x3'"), ElementsAre("matmul/forward/2x3/auto"));
  EXPECT_THAT(names("set = {n = 5}"), ElementsAre("split/mode=wrap/n=5"));
  EXPECT_THAT(names("set = {dtype = 'f2'}"), ElementsAre("tanh/forward/784/auto/dtype=f2"));
  EXPECT_THAT(names("dtype = 'int8'"), IsEmpty());
}

TEST_F(ScriptCases, ASuitesAxisLeavesAloneWhatLacksIt) {
  EXPECT_THAT(names("op = 'matmul,plain'", "shape = 64\ndtype = 'int8'"),
              ElementsAre("matmul/forward/8x8/auto", "plain"));
}

TEST_F(ScriptCases, ATeamGivesModesOnTheCpu) {
  script = {{{"f", {{"device", {"cpu", "cuda"}}}}, {"g", {{"mode", {"auto"}}}}}, {"auto", "never"}};
  EXPECT_THAT(names(""), ElementsAre("f/auto", "f/never", "f/device=cuda", "g/auto"));
  EXPECT_THAT(names("threads = 4\nmode = 'never'"), ElementsAre("f/never/threads=4"));
}

TEST_F(ScriptCases, ARequestNamesTheFunctionThatDeclaresTheCase) {
  script.declarations.push_back({"matmul", {{"shape", {"9x9"}}}});
  for (int i = 0; Declaration & declaration : script.declarations)
    declaration.key = std::to_string(i++);
  EXPECT_EQ(request_for(script, only("op = 'split'")), "2\top=split\tn=1\tmode=wrap");
  EXPECT_EQ(request_for(script, only("op = 'matmul'\nshape = '9x9'")), "4\tshape=9x9");
  EXPECT_EQ(request_for(script, only("op = 'matmul'\nshape = '7x7'")), "1\tshape=7x7");
}

TEST_F(ScriptCases, WhatIsGoneIsMissedButAShapeThatWasTriedOnceIsNot) {
  const Case usual = only("dtype = 'float32'");
  const Case tried = only("dtype = 'float32'\nshape = 5");
  EXPECT_TRUE(selects_script_case(script, asking(""), usual));
  EXPECT_FALSE(selects_script_case(script, asking(""), tried));
  script.declarations[0].axes[1].second = {"float64"};
  EXPECT_EQ(request_for(script, usual), std::nullopt);
  EXPECT_TRUE(selects_script_case(script, asking(""), usual));
  EXPECT_FALSE(selects_script_case(script, asking("op = 'plain'"), usual));
}

TEST_F(ScriptCases, TheIndexChangesNoAnswer) {
  script.declarations.push_back({"pool", {{"threads", {"2"}}, {"n", {"1", "2"}}}});
  script.modes = {"auto", "never"};
  Script indexed = script;
  index_cases(indexed);
  const std::vector targets{asking(""),
                            asking("shape = 5"),
                            asking("threads = 4"),
                            asking("metric = 'allocations'"),
                            asking("", "set.n = 1"),
                            asking("", "shape = '9x9'")};
  for (const Target& source : targets) {
    for (const Case& c : script_cases(script, source)) {
      for (const Case& asked : {c, case_of(c.params.with("threads", "3"))}) {
        EXPECT_EQ(request_for(indexed, asked), request_for(script, asked)) << asked.name;
        for (const Target& target : targets) {
          EXPECT_EQ(selects_script_case(indexed, target, asked),
                    selects_script_case(script, target, asked))
              << asked.name;
        }
      }
    }
  }
}

}  // namespace
}  // namespace opbench::harness
