#include "opbench/ops/half.h"

#include <cmath>

#include <gtest/gtest.h>

namespace opbench::ops {
namespace {

template <class T>
class Half : public testing::Test {
 protected:
  static float value(unsigned bits) {
    return static_cast<float>(bit_cast<T>(static_cast<std::uint16_t>(bits)));
  }
};

using Halves = testing::Types<Float16, BFloat16>;
TYPED_TEST_SUITE(Half, Halves, );

TYPED_TEST(Half, EveryValueSurvivesTheRoundTrip) {
  for (unsigned bits = 0; bits < 0x10000; ++bits) {
    const float value = this->value(bits);
    if (std::isnan(value)) {
      ASSERT_TRUE(std::isnan(static_cast<float>(TypeParam(value))));
    } else {
      ASSERT_EQ(TypeParam(value).bits, bits);
    }
  }
}

TYPED_TEST(Half, RoundsToNearestAndTiesToEven) {
  for (unsigned bits = 0; std::isfinite(this->value(bits + 1)); ++bits) {
    const float middle = this->value(bits) + (this->value(bits + 1) - this->value(bits)) / 2;
    ASSERT_EQ(TypeParam(middle).bits, bits + bits % 2);
    ASSERT_EQ(TypeParam(std::nextafter(middle, 0.0F)).bits, bits);
    ASSERT_EQ(TypeParam(std::nextafter(middle, INFINITY)).bits, bits + 1);
  }
}

TEST(HalfValues, AreIeees) {
  EXPECT_EQ(Float16(1.0F).bits, 0x3c00);
  EXPECT_EQ(Float16(0x1p-24F).bits, 1);
  EXPECT_EQ(Float16(65519.0F).bits, 0x7bff);
  EXPECT_EQ(Float16(-65520.0F).bits, 0xfc00);
  EXPECT_EQ(BFloat16(-2.0F).bits, 0xc000);
  EXPECT_EQ(BFloat16(bit_cast<float>(0x7f800001)).bits, 0x7fc0);
}

}  // namespace
}  // namespace opbench::ops
