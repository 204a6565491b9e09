#include "harness/cli/progress.h"

#include <sstream>

#include <gmock/gmock.h>

namespace opbench::harness {
namespace {

std::string shown(Terminal terminal) {
  std::ostringstream out;
  double seconds = 0;
  {
    ProgressDisplay display("measuring", out, terminal, [&] { return seconds * 1e9; });
    display.show({Progress::Stage::kMeasuring, 0, 1200, 0});
    seconds = 0.1;
    display.show({Progress::Stage::kMeasuring, 3, 1200, 0.001});
    seconds = 20;
    display.show({Progress::Stage::kMeasuring, 300, 1200, 0.25});
  }
  return out.str();
}

TEST(ProgressDisplay, ALogGetsPlainLines) {
  EXPECT_EQ(shown({}), "measuring 1,200 cases\n300 of 1,200 cases, about 1 min 0 s left\n");
}

TEST(ProgressDisplay, ATerminalGetsABarThatIsWipedAtTheEnd) {
  const std::string plain = shown({true, false, 49});
  EXPECT_THAT(plain, testing::HasSubstr("\rmeasuring ██░░░░░░   300/1,200  1 min 0 s left"));
  EXPECT_THAT(plain, testing::EndsWith(" \r"));
  EXPECT_EQ(plain.find_first_of("\x1b\n"), std::string::npos);
  EXPECT_THAT(shown({true, true, 80}), testing::HasSubstr("\x1b["));
}

}  // namespace
}  // namespace opbench::harness
