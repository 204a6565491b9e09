#include "opbench/exact.h"

#include <cmath>

#include <gtest/gtest.h>

namespace opbench {
namespace {

using ops::DType;

TEST(Exact, AgreesWithTheKernelsOnEveryHalf) {
  for (unsigned i = 0; i < 0x10000; ++i) {
    const auto bits = static_cast<std::uint16_t>(i);
    for (const DType dtype : {DType::kFloat16, DType::kBFloat16}) {
      const float theirs = dtype == DType::kFloat16
                               ? static_cast<float>(ops::bit_cast<ops::Float16>(bits))
                               : static_cast<float>(ops::bit_cast<ops::BFloat16>(bits));
      ASSERT_TRUE(exactly(dtype, theirs).admits(load(dtype, &bits, 0))) << i;
      std::uint16_t stored = 0;
      store(dtype, &stored, 0, theirs);
      ASSERT_TRUE(stored == bits || std::isnan(theirs)) << i;
    }
  }
}

TEST(Expected, AdmitsItsBoundAndNoMore) {
  const Expected near = within(DType::kFloat32, 1.5L, 2);
  EXPECT_TRUE(near.admits(1.5L + 0x2p-23L));
  EXPECT_FALSE(near.admits(1.5L + 0x3p-23L));
  EXPECT_FALSE(near.admits(NAN));
  EXPECT_EQ(near.ulp_error(1.5L + 0x3p-23L), 3);
  EXPECT_FALSE(exactly(DType::kFloat32, 0).admits(-0.0L));
  EXPECT_TRUE(exactly(DType::kFloat16, 65520).admits(INFINITY));
  EXPECT_EQ(wrap_to(DType::kInt8, 130), -126);
}

}  // namespace
}  // namespace opbench
