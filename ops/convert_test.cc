#include "opbench/ops/convert.h"

#include <cmath>

#include <gtest/gtest.h>

#include "opbench/ops/wrapping.h"

namespace opbench::ops {
namespace {

TEST(ToInteger, SnapsToANearIntegerAndElseTruncates) {
  EXPECT_EQ(to_integer<std::int32_t>(std::nextafter(3.0, 0.0)), 3);
  EXPECT_EQ(to_integer<std::int8_t>(std::nextafter(-3.0F, 0.0F)), -3);
  EXPECT_EQ(to_integer<std::int32_t>(2.999999), 2);
  EXPECT_EQ(to_integer<std::int64_t>(-2.7), -2);
}

TEST(ToInteger, SaturatesAndTurnsNanIntoZero) {
  EXPECT_EQ(to_integer<std::uint8_t>(-5.0F), 0);
  EXPECT_EQ(to_integer<std::int8_t>(INFINITY), 127);
  EXPECT_EQ(to_integer<std::int32_t>(-1e30), INT32_MIN);
  EXPECT_EQ(to_integer<std::int64_t>(0x1p63), INT64_MAX);
  EXPECT_EQ(to_integer<std::int64_t>(-0x1p63), INT64_MIN);
  EXPECT_EQ(to_integer<std::int64_t>(std::nan("")), 0);
}

TEST(Convert, Int64AndFloat64MeetAsTheProcessorHasThemAtEverySize) {
  for (int bits = 0; bits < 63; ++bits) {
    for (const std::int64_t step : {-1, 0, 1, 513}) {
      for (const std::int64_t sign : {-1, 1}) {
        const std::int64_t value = sign * ((std::int64_t{1} << bits) + step);
        const auto real = static_cast<double>(value);
        EXPECT_EQ(convert<double>(value), real);
        EXPECT_EQ(convert<std::int64_t>(real), static_cast<std::int64_t>(real));
      }
    }
  }
}

template <class T>
class WrappingOf : public testing::Test {};
using Signed = testing::Types<std::int8_t, std::int32_t, std::int64_t>;
TYPED_TEST_SUITE(WrappingOf, Signed, );

TYPED_TEST(WrappingOf, NeverTraps) {
  const Wrapping<TypeParam> least = std::numeric_limits<TypeParam>::min();
  const Wrapping<TypeParam> most = std::numeric_limits<TypeParam>::max();
  EXPECT_TRUE(most + 1 == least);
  EXPECT_TRUE(-least == least);
  EXPECT_TRUE(most * most == 1);
  EXPECT_TRUE(least / -1 == least);
  EXPECT_TRUE(most / 0 == 0);
  EXPECT_TRUE(Wrapping<TypeParam>(-7) / 2 == -3);
}

}  // namespace
}  // namespace opbench::ops
