#include "harness/subjects/library/calls/cores.h"

#include <gtest/gtest.h>

namespace opbench::harness {
namespace {

TEST(Distrust, NamesWhatWasWrongWithTheCores) {
  EXPECT_EQ(distrust({2, 2, false, 1.1}), "");
  EXPECT_EQ(distrust({2, 1, false, 1}), "2 threads had 1 usable CPU");
  EXPECT_EQ(distrust({2, 2, true, 1}), "the machine was busy");
  EXPECT_EQ(distrust({2, 2, false, 1.9}), "the cores did not run side by side");
}

}  // namespace
}  // namespace opbench::harness
