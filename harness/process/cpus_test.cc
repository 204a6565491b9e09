#include "harness/process/cpus.h"

#include <gtest/gtest.h>

namespace opbench::harness {
namespace {

TEST(Distrust, NamesWhatWasWrongWithTheCores) {
  EXPECT_EQ(distrust_of(2, 2, false, false), "");
  EXPECT_EQ(distrust_of(2, 1, true, false), "2 threads had 1 usable CPU");
  EXPECT_EQ(distrust_of(2, 2, true, true), "the machine was busy");
  EXPECT_EQ(distrust_of(2, 2, false, true), "the cores did not run side by side");
}

}  // namespace
}  // namespace opbench::harness
