#include <gtest/gtest.h>

#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/gate/writer.h"
#include "results/judge/open_findings.h"
#include "results/store/entries.h"
#include "results/store/reader.h"
#include "results/store/writer.h"
#include "results/testing/examples.h"
#include "results/testing/scratch.h"
#include "results/testing/stored.h"

namespace opbench::results {
namespace {

TEST(Pending, HoldsWhatIsUnmeasuredOrProvisionalInItsOrder) {
  const Scratch scratch;
  Database database = open_database(scratch / "db", Database::Access::kWrite);
  RunWriter writer(database, example_info());
  writer.plan({{{case_of(example_params("c", "auto")), 0.1},
                {case_of(example_params("b", "auto"))},
                {case_of(example_params("a", "auto"))}}});
  CaseResult open = example_case("c", "auto", Verdict::kNew);
  open.is_provisional = true;
  const CaseResult settled = example_case("b", "auto", Verdict::kSlower, 2);
  writer.write({{open, settled}}, {});

  const std::vector<Planned> pending = read_pending(database, 1);
  ASSERT_EQ(pending.size(), 2U);
  EXPECT_EQ(pending[0].id.params, open.params);
  EXPECT_EQ(pending[0].threshold, 0.1);
  const auto urgency = [&](const std::string& name) {
    return urgency_of(
        read_history(database, find_case(database, "builtin", name), whole_line(database), "run"),
        false);
  };
  EXPECT_EQ(urgency(open.name), Urgency(false, true, 0));
  EXPECT_EQ(urgency(settled.name), Urgency(false, false, 1));
  // A provisional case gets no baseline, or the resumed run would pair the case with itself.
  EXPECT_TRUE(baselines_in(database, example_info().machine).empty());

  RunWriter resumed(database, read_run_info(database, 1));
  open.is_provisional = false;
  resumed.write({{open}}, {});
  resumed.finish(1);
  const std::vector<CaseResult> left_out = read_run(database, 1).left_out;
  ASSERT_EQ(left_out.size(), 1U);
  EXPECT_EQ(left_out[0].name, "a/forward/float32/28800/auto");
  EXPECT_EQ(baselines_in(database, example_info().machine).size(), 1U);
}

}  // namespace
}  // namespace opbench::results
