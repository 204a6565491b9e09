#include "harness/cases/membership.h"

#include <gmock/gmock.h>

#include "harness/cases/expand.h"

namespace opbench::harness {
namespace {

const Description& library() {
  static const Description description = [] {
    const auto op = [](const char* name, const char* device) {
      return OperatorInfo{.name = name,
                          .forward_dtypes = {"float32"},
                          .backward_dtypes = {"float32"},
                          .requests = {"write"},
                          .devices = {device},
                          .backends = {"native"},
                          .storages = {"dense"}};
    };
    Description made{"test", {op("add", "cpu"), op("tile", "cpu"), op("scan", "cuda")}};
    made.operators[0].aliases = {"_Plus"};
    made.operators[0].parallel = true;
    made.operators[1].attributes = {{"K", std::int64_t{2}}};
    return made;
  }();
  return description;
}

std::vector<Axes> every_case() {
  return cases_of(expand(parse_suite("shape = [8, 9]\nset.K = [2, 3]\npolicy = 'ours,linear'", "s"),
                         {}, library()));
}

TEST(Membership, AKnownCaseIsSelectedJustWhenExpandingWouldMakeIt) {
  for (const std::string text :
       {"op = '_plus'", "op = 'T*'", "set.k = 2", "set.K = [2, 3]", "set.K = 3\nop = 'tile'",
        "mode = 'never'", "policy = 'linear'", "pass = 'backward'",
        "op = '_PLUS,gone'\noptional = true", "set.k = 3\noptional = true"}) {
    const Suite suite = parse_suite("shape = 8\n" + text, "s");
    const std::vector<Axes> made = cases_of(expand(suite, {}, library()));
    for (const Axes& axes : every_case()) {
      EXPECT_EQ(would_select(suite, {}, axes, library()), std::ranges::count(made, axes) == 1)
          << text << '\n'
          << case_name(axes);
    }
  }
}

TEST(Membership, ACaseWhoseOperatorIsGoneIsStillAskedFor) {
  for (const Axes& axes : every_case()) {
    if (axes.op == "add" || axes.shape != "8") continue;
    const Suite suite = parse_suite("shape = 8\nmode = 'never'\nset.k = [2, 3]", "s");
    EXPECT_TRUE(would_select(suite, {}, axes, {})) << case_name(axes);
  }
}

}  // namespace
}  // namespace opbench::harness
