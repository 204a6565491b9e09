#include "harness/subjects/library/catalog/membership.h"

#include <gmock/gmock.h>
#include <opbench/ops/call.h>
#include <opbench/ops/settings.h>
#include <opbench/ops/sparse/pattern.h>

#include "harness/subjects/library/catalog/expand.h"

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

std::vector<Case> every_case() {
  return cases_of(expand(parse_suite("shape = [8, 9]\nset.K = [2, 3]\npolicy = 'ours,linear'", "s"),
                         {}, library()));
}

TEST(Membership, AKnownCaseIsSelectedJustWhenExpandingWouldMakeIt) {
  for (const std::string text :
       {"op = '_plus'", "op = 'T*'", "set.k = 2", "set.K = [2, 3]", "set.K = 3\nop = 'tile'",
        "mode = 'never'", "policy = 'linear'", "pass = 'backward'",
        "op = '_PLUS,gone'\noptional = true", "set.k = 3\noptional = true"}) {
    const Suite suite = parse_suite("shape = 8\n" + text, "s");
    const std::vector<Case> made = cases_of(expand(suite, {}, library()));
    for (const auto& [name, params] : every_case()) {
      EXPECT_EQ(would_select(suite, {}, params, library()),
                std::ranges::count(made, name, &Case::name) == 1)
          << text << '\n'
          << name;
    }
  }
}

TEST(Membership, ACaseWhoseOperatorIsGoneIsStillAskedFor) {
  for (const auto& [name, params] : every_case()) {
    if (params["op"] == "add" || params["shape"] != "8") continue;
    const Suite suite = parse_suite("shape = 8\nmode = 'never'\nset.k = [2, 3]", "s");
    EXPECT_TRUE(would_select(suite, {}, params, {})) << name;
  }
}

TEST(Axes, TakeEveryValueThatTheOperatorLibraryKnows) {
  const auto expect_taken = [](const char* axis, std::span<const std::string_view> names) {
    for (const std::string_view name : names)
      EXPECT_EQ(find_axis(axis)->parse(std::string(name)), Values{std::string(name)});
  };
  expect_taken("pass", ops::kPassNames);
  expect_taken("dtype", ops::kDTypeNames);
  expect_taken("mode", ops::kModeNames);
  expect_taken("request", ops::kRequestNames);
  expect_taken("storage", ops::kStorageNames);
  expect_taken("device", kDeviceNames);
  for (const char* policy : {"ours", "Linear", "grain", "grain: 7"})
    EXPECT_EQ(find_axis("policy")->parse(policy), Values{to_string(ops::parse_policy(policy))});
}

}  // namespace
}  // namespace opbench::harness
