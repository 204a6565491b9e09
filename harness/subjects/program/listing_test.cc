#include "harness/subjects/program/listing.h"

#include <gmock/gmock.h>

namespace opbench::harness {
namespace {

using testing::ElementsAre;

TEST(ProgramListing, NamesAreToldFromWhatTheProgramPrintsAroundThem) {
  EXPECT_THAT(names_in("a\nb\n", ""), ElementsAre("a", "b"));
  EXPECT_THAT(names_in("seed 17\na\nb\n", "seed 4\n"), ElementsAre("a", "b"));
  EXPECT_THAT(names_in("a\nb\ntook 17 ms\n", "took 4 ms\n"), ElementsAre("a", "b"));
  EXPECT_THAT(names_in("\nhello\na\n\nbye\n", "\nhello\n\nbye\n"), ElementsAre("a"));
  EXPECT_THAT(names_in("17\na\nb\n", "4\n"), ElementsAre("a", "b"));
  EXPECT_THAT(names_in("hello\n", "hello\n"), ElementsAre());
}

TEST(ProgramListing, NoiseMayLackItsNewline) {
  EXPECT_THAT(names_in("wait... a\nb\n", "wait... "), ElementsAre("a", "b"));
  EXPECT_THAT(names_in("a\nb\nbye", "bye"), ElementsAre("a", "b"));
  EXPECT_THAT(names_in("wait... a\nb\ndone\n", "wait... done\n"), ElementsAre("a", "b"));
}

}  // namespace
}  // namespace opbench::harness
