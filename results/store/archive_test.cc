#include "results/store/archive.h"

#include <gmock/gmock.h>

#include "results/testing/scratch.h"

namespace opbench::results {
namespace {

TEST(Archive, KeepsLibrariesByHashAndNoticesDamage) {
  const Scratch scratch;
  const Archive archive(scratch / "night.db");
  const std::string hash = archive.add(scratch.write("lib.so", "abc"));
  EXPECT_EQ(hash, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(archive.problem(hash), "");
  EXPECT_THAT(archive.problem("0123"), testing::HasSubstr("missing"));

  scratch.write("night.db.libraries/" + hash + ".so", "abd");
  EXPECT_THAT(archive.problem(hash), testing::HasSubstr("damaged"));
  archive.add(scratch / "lib.so");
  EXPECT_EQ(contents(archive.path(hash)), "abc");
}

}  // namespace
}  // namespace opbench::results
