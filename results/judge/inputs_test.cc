#include "results/judge/inputs.h"

#include <gmock/gmock.h>

namespace opbench::results {
namespace {

Input data_at(const std::string& path, const std::string& hash) {
  return {path, Input::Kind::kData, hash};
}

TEST(MovedInputs, AlsoGetThePathThatEndsMostAlike) {
  Inputs recorded{data_at("/old/a/init", "1"), data_at("/old/b/init", "2"),
                  data_at("/old/c/init", "3"), data_at("/same", "4")};
  const Inputs moved = with_moved_inputs(
      recorded, {data_at("/new/a/init", "1"), data_at("/new/c/init", "9"), data_at("/same", "4")});
  recorded.insert(recorded.begin(), {data_at("/new/a/init", "1"), data_at("/new/c/init", "3")});
  EXPECT_EQ(moved, recorded);
}

TEST(ComparedInputs, DifferOnlyByTheirContents) {
  const Reference reference{{data_at("/p/a", "1"), {"/usr/bin/cc", Input::Kind::kCode, "2"}}, 7};
  const auto cause = [&](const Inputs& now, const std::set<std::string>& gone = {}) {
    return compare_inputs(reference, now, gone).cause;
  };
  EXPECT_EQ(cause({data_at("/p/a", "1")}), "");
  EXPECT_EQ(cause({data_at("/tmp/renamed", "1")}, {"/p/a"}), "");
  EXPECT_EQ(cause({data_at("/usr/include/x.h", "5")}, {"/usr/bin/cc"}), "");
  EXPECT_EQ(cause({data_at("/p/a", "3")}), "/p/a changed since run 7");
  EXPECT_EQ(cause({data_at("/p/b", "3")}), "/p/b is new since run 7");
  EXPECT_EQ(cause({}, {"/p/a"}), "/p/a is gone since run 7");
  EXPECT_EQ(compare_inputs(reference, {{"/usr/bin/cc", Input::Kind::kCode, "3"}}, {}).gap,
            Gap::kDependency);
}

TEST(ComparedInputs, OfTwoSidesMayHaveFilesOfTheirOwn) {
  const Reference side{{{"/new/tool", Input::Kind::kCode, ""}}};
  EXPECT_EQ(compare_inputs(side, {data_at("/old/tool", "1")}, {}).gap, Gap::kNone);
  EXPECT_EQ(compare_inputs(side, {data_at("/new/tool", "2")}, {}).cause,
            "both sides use /new/tool");
}

}  // namespace
}  // namespace opbench::results
