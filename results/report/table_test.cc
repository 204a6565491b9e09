#include "results/report/table.h"

#include <cmath>

#include <gtest/gtest.h>

#include "results/report/json.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

Table awkward() {
  return {{"label", "n"}, {{"=1+1", -2.5}, {"a,\"b\"|<i>\n", Cell()}, {"µ", HUGE_VAL}}};
}

TEST(Table, TextStaysTextInEveryFormat) {
  EXPECT_EQ(to_csv(awkward()), "label,n\n'=1+1,-2.5\n\"a,\"\"b\"\"|<i>\n\",\nµ,inf\n");
  EXPECT_EQ(
      to_markdown(awkward()),
      "| label | n |\n| --- | --- |\n| =1+1 | -2.5 |\n| a,\"b\"\\|\\<i\\>  |  |\n| µ | inf |\n");
  EXPECT_EQ(to_json({{"rows", awkward()}}), R"({"rows": [
  {"label": "=1+1", "n": -2.5},
  {"label": "a,\"b\"|<i>\n", "n": null},
  {"label": "µ", "n": null}]}
)");
  EXPECT_EQ(to_text(awkward()),
            "label          n\n=1+1        -2.5\na,\"b\"|<i>\nµ            inf\n");
  EXPECT_EQ(shell_word("it's $HOME"), R"('it'\''s $HOME')");
}

TEST(Units, KeepThreeDigits) {
  EXPECT_EQ(format_time(41.23), "41.2 ns");
  EXPECT_EQ(format_time(999.7), "1.00 µs");
  EXPECT_EQ(format_duration(200), "3 min 20 s");
  EXPECT_EQ(format_ratio({1.117, 1.11, 1.125}), "+11.7% ±0.8");
  EXPECT_EQ(format_ratio({3.2, 3.16, 3.22}), "+220% ±4");
}

}  // namespace
}  // namespace opbench::results
