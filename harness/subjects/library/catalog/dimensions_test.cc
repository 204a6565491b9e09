#include "harness/subjects/library/catalog/dimensions.h"

#include <gmock/gmock.h>

#include "harness/subjects/library/catalog/expand.h"

namespace opbench::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

OperatorInfo with_dimensions(std::vector<Dimension> dimensions) {
  OperatorInfo op{"gemv", {}, false, {"int8"}, {}, {"write"}};
  op.dimensions = std::move(dimensions);
  return op;
}

// An empty `suite` stands for the default one.
Values shapes_for(const std::string& suite, const std::string& selectors = "description = ''") {
  const Description library{"test", {with_dimensions({{"m", {4, 8}}, {"k", {16}}})}};
  Suite parsed = parse_suite(suite.empty() ? "shape = '5x5'" : "dtype = 'int8'\n" + suite, "s");
  parsed.is_default = suite.empty();
  Values shapes;
  for (const Case& c : cases_of(expand(parsed, parse_suite(selectors, "").blocks[0], library)))
    shapes.push_back(c.params["shape"]);
  return shapes;
}

TEST(Dimensions, AKernelBringsItsOwnSizesAndDtypeToTheDefaultSuite) {
  EXPECT_THAT(shapes_for(""), ElementsAre("4x16", "8x16"));
}

TEST(Dimensions, SetReplacesOneAndLeavesTheOthers) {
  EXPECT_THAT(shapes_for("", "set.K = '2^2..2^3'"), ElementsAre("4x4", "4x8", "8x4", "8x8"));
  EXPECT_THAT(shapes_for("shape = '3x5'\nset.m = [1, 2]"), ElementsAre("1x5", "2x5"));
}

TEST(Dimensions, OnlyShapesWithAnExtentForEachApply) {
  EXPECT_THAT(shapes_for("shape = [784, '64x2^1..2^2']"), ElementsAre("64x2", "64x4"));
  EXPECT_THAT(shapes_for("shape = 784"), ElementsAre("4x16", "8x16"));
  EXPECT_THAT(shapes_for("set.m = 7", "shape = '2x3'"), ElementsAre("2x3"));
}

TEST(Dimensions, BadInputNamesTheCause) {
  const auto says = [](const char* text) {
    return testing::ThrowsMessage<InputError>(HasSubstr(text));
  };
  EXPECT_THAT([] { shapes_for("", "shape = 784"); }, says("gemv takes shapes of m x k"));
  EXPECT_THAT([] { shapes_for("", "set.m = 1.5"); }, says("is not an extent"));
  EXPECT_THAT([] { shapes_for("", "set.m = 0"); }, says("dimension m"));
  EXPECT_THAT(
      [] {
        check_dimensions(with_dimensions({{"threads", {1}}}));
      },
      says("name of the axis"));
  EXPECT_THAT([] { check_dimensions(with_dimensions({{"a\"", {1}}})); }, says("letters, digits"));
  EXPECT_THAT([] { check_dimensions(with_dimensions({{"m", {}}})); }, says("default extents"));
}

}  // namespace
}  // namespace opbench::harness
