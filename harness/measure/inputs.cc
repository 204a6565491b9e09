#include "harness/measure/inputs.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "opbench/exact.h"
#include "opbench/ops/convert.h"

namespace opbench::harness {
namespace {

// Values repeat after this many elements: too many for a branch predictor to learn, and prime, so
// that the repeats do not line up with rows or with threads' shares.
constexpr std::int64_t kPeriod = 32749;

template <class T>
void draw(T* values, std::int64_t count, const Operand& operand, std::mt19937_64& random) {
  const auto [low, high] = operand.range;
  if constexpr (std::is_integral_v<T>) {
    const bool holds_one = std::ceil(low) <= high;
    const auto limit = [&](double value) {
      return static_cast<std::int64_t>(round_to(operand.dtype, value));
    };
    const auto least =
        static_cast<std::uint64_t>(limit(holds_one ? std::ceil(low) : std::floor(low)));
    const auto span =
        static_cast<std::uint64_t>(limit(holds_one ? std::floor(high) : std::ceil(high))) - least +
        1;
    for (std::int64_t i = 0; i < count; ++i) {
      values[i] = static_cast<T>(least + (span == 0 ? random() : random() % span));
    }
  } else {
    for (std::int64_t i = 0; i < count; ++i) {
      const double position = static_cast<double>(random() >> 11) * 0x1p-53;
      values[i] = ops::convert<T>(std::lerp(low, high, position));
    }
  }
}

}  // namespace

void fill_typical(void* data, const Operand& operand, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  ops::with_dtype(operand.dtype, [&]<class T>() {
    auto* values = static_cast<T*>(data);
    const std::int64_t count = operand.shape.elements();
    draw(values, std::min(count, kPeriod), operand, random);
    for (std::int64_t done = kPeriod; done < count; done += kPeriod) {
      std::copy_n(values, std::min(kPeriod, count - done), values + done);
    }
  });
}

}  // namespace opbench::harness
