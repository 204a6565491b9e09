#include "results/judge/outputs.h"

#include <gmock/gmock.h>

namespace opbench::results {
namespace {

CallSketch call_of(double input, double output) {
  const auto sketch = [](double value) {
    return Sketch{2, 1e-4, 0, {value, 1}, {std::abs(value), 1}};
  };
  return {{sketch(input)}, {sketch(output)}};
}

TEST(Outputs, AnElementThatCancelsIsMeasuredAgainstATypicalOne) {
  EXPECT_EQ(find_difference(call_of(1, 1e-7), call_of(1, -1e-7)), "");
  EXPECT_EQ(find_difference(call_of(1, 1), call_of(1, 2)), "element 0 differs by about 50%");
}

TEST(Outputs, AChangeMustRepeatOnTheSameInputs) {
  const PairedOutputs changed{call_of(1, 2), call_of(1, 3)};
  EXPECT_TRUE(judge_outputs(std::vector{changed}).pending);
  EXPECT_NE(judge_outputs(std::vector{changed, changed}).difference, "");
  for (const PairedOutputs& second : {PairedOutputs{call_of(1, 4), call_of(1, 3)},
                                      {call_of(1, 2), call_of(1, 4)},
                                      {call_of(1, 2), call_of(5, 3)}}) {
    const OutputChange change = judge_outputs(std::vector{changed, second});
    EXPECT_FALSE(change.pending);
    EXPECT_EQ(change.difference, "");
  }
}

}  // namespace
}  // namespace opbench::results
