#include "harness/subjects/library/calls/cores.h"

#include <gtest/gtest.h>

#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

TEST(Cores, DistrustNamesWhatWasWrongWithThem) {
  const LoadedLibrary library({kVersion1});
  Cores cores(library, 1);
  EXPECT_EQ(cores.distrust(1, false), "");
  EXPECT_EQ(cores.distrust(2, false), "2 threads had 1 usable CPU");
  EXPECT_EQ(cores.distrust(1, true), "the machine was busy");
}

}  // namespace
}  // namespace opbench::harness
