#include "opbench/ops/tuning/profile.h"

#include <gmock/gmock.h>

#include "opbench/ops/error.h"

namespace opbench::ops {
namespace {

// Version 1 writes a profile like this.
constexpr const char* kStored =
    "opbench-tuning-profile 1\nmachine A CPU, 8 cores\nfork 8 2500 40.5\ncaches 1048576 0.02\n"
    "kernel relu/forward/float32 0.0625\nend\n";

TEST(Profile, ComesBackAsItWent) {
  const Profile profile = parse_profile(kStored);
  EXPECT_EQ(profile.forks.at(8).worker_ns, 40.5);
  EXPECT_EQ(profile.kernels.at("relu/forward/float32"), 0.0625);
  EXPECT_EQ(to_text(profile), kStored);
}

TEST(Profile, ReadsAsPeopleSaveIt) {
  EXPECT_EQ(to_text(parse_profile(
                "\xef\xbb\xbfopbench-tuning-profile 1\r\n\r\n# Ours\r\nmachine  A CPU, 8 cores \r\n"
                "\tfork 8\t2.5e3 40.5 # ns\r\ncaches 1048576 .02\r\nkernel relu/forward/float32 "
                "0.0625\r\nend")),
            kStored);
}

TEST(Profile, AMistakeIsNamed) {
  const std::string start = "opbench-tuning-profile 1\n";
  const std::map<std::string, std::string> errors{
      {"name,time\n", "line 1: this is not a tuning profile"},
      {"opbench-tuning-profile 2\nend", "newer opbench"},
      {start + "kernel relu 0.0", "cut short"},
      {start + "kernel relu 0,5\nend", "line 2: \"0,5\" is not a number"},
      {start + "fork 2 -1 0\nend", "\"-1\" is not a number from 0 up"},
      {start + "kernal relu 1\nend", "\"kernal\" does not start an entry"}};
  for (const auto& error : errors) {
    EXPECT_THAT([&] { parse_profile(error.first); },
                testing::ThrowsMessage<Error>(testing::HasSubstr(error.second)));
  }
}

}  // namespace
}  // namespace opbench::ops
