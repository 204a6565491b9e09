#include "harness/subjects/library/operands/inputs.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <random>
#include <vector>

#include "opbench/exact.h"
#include "opbench/ops/convert.h"

namespace opbench::harness {
namespace {

// Values repeat after this many elements, which is too many for a branch predictor to learn. The
// number is prime, so that the repeats do not line up with rows or with threads' shares.
constexpr std::int64_t kPeriod = 32749;

// These are the values of NumPy's RandomState, so a script can have the same inputs.
template <class T>
void draw(T* values, std::int64_t count, const Operand& operand, std::uint64_t seed) {
  std::mt19937 random(static_cast<std::uint32_t>(seed));
  const auto position = [&] {
    const auto upper = static_cast<double>(random() >> 5);
    return (upper * 0x1p26 + static_cast<double>(random() >> 6)) * 0x1p-53;
  };
  const auto [low, high] = operand.range;
  if constexpr (std::is_integral_v<T>) {
    const bool holds_one = std::ceil(low) <= high;
    const Exact least = round_to(operand.dtype, holds_one ? std::ceil(low) : std::floor(low));
    const Exact most = round_to(operand.dtype, holds_one ? std::floor(high) : std::ceil(high));
    const auto start = static_cast<std::uint64_t>(static_cast<std::int64_t>(least));
    const auto span = static_cast<double>(most - least + 1);
    for (std::int64_t i = 0; i < count; ++i)
      values[i] = static_cast<T>(start + static_cast<std::uint64_t>(position() * span));
  } else {
    for (std::int64_t i = 0; i < count; ++i)
      values[i] = ops::convert<T>(std::lerp(low, high, position()));
  }
}

// Fills a tensor with uniform values, which `change` replaces if it is given.
void fill(void* data, const Operand& operand, std::uint64_t seed,
          const std::function<Exact(Exact, std::mt19937_64&)>& change) {
  ops::with_dtype(operand.dtype, [&]<class T>() {
    auto* values = static_cast<T*>(data);
    const std::int64_t count = operand.shape.elements();
    draw(values, std::min(count, kPeriod), operand, seed);
    std::mt19937_64 random(~seed);
    for (std::int64_t i = 0; change && i < std::min(count, kPeriod); ++i)
      store(operand.dtype, data, i, change(load(operand.dtype, data, i), random));
    for (std::int64_t done = kPeriod; done < count; done += kPeriod)
      std::copy_n(values, std::min(kPeriod, count - done), values + done);
  });
}

std::vector<Exact> special_values(DType dtype) {
  const Exact most = highest(dtype);
  const Exact low = lowest(dtype);
  if (!is_float(dtype))
    return {0, 1, -1, 2, -2, 3, -3, 7, 8, 27, 64, 100, most, most - 1, low, low + 1};
  const Exact least = ulp(dtype, 0);
  std::vector<Exact> values{NAN};
  for (const Exact size :
       {0.0L, 1.0L, Exact{INFINITY}, 0.5L, 2.0L, 2.5L, 3.0L, 1 + ulp(dtype, 1), 1 - ulp(dtype, 0.5),
        0.5L - ulp(dtype, 0.25), least, least / ulp(dtype, 1), most, 100.0L}) {
    values.insert(values.end(), {size, -size});
  }
  return values;
}

// Returns what a uniform value becomes under another kind of data.
Exact recast(Exact uniform, const Operand& operand, const std::string& kind,
             std::mt19937_64& random) {
  const DType dtype = operand.dtype;
  if (kind == "zeros") return 0;
  const Exact sign = uniform < 0 || (uniform == 0 && operand.range.high <= 0) ? -1 : 1;
  const Exact position = static_cast<Exact>(random() >> 11) * 0x1p-53L;
  const Exact most = highest(dtype);
  if (kind == "large") return sign * std::pow(most, (1 + position) / 2);
  const Exact least = is_float(dtype) ? ulp(dtype, 0) : 1;
  if (kind == kHalfDenormal && random() % 2 == 0) return uniform;
  if (kind == "denormal" || kind == kHalfDenormal)
    return sign * least * std::floor(std::lerp(1.0L, 1 / ulp(dtype, 1) - 1, position));
  if (random() % 4 != 0) return uniform;
  const std::array specials{0.0L, least, most, Exact{INFINITY}, Exact{NAN}};
  return (random() % 2 == 0 ? 1 : -1) * specials[random() % (is_float(dtype) ? 5 : 4)];
}

// Returns what a uniform value becomes, unless that lies outside the range.
Exact vary(Exact uniform, const Operand& operand, Variety variety, std::mt19937_64& random) {
  const Exact low = operand.range.low;
  const Exact high = operand.range.high;
  switch (variety) {
    case Variety::kZeros:
      return 0;
    case Variety::kDenormal:
      return recast(uniform, operand, "denormal", random);
    case Variety::kSmall:
      return low <= 0 && high >= 0 ? uniform / 1024 : uniform;
    case Variety::kLowerHalf:
      return (uniform + low) / 2;
    case Variety::kUpperHalf:
      return (uniform + high) / 2;
    case Variety::kSpecial:
      return random() % 4 != 0 ? uniform : std::array{0.0L, 1.0L, -1.0L, low, high}[random() % 5];
    case Variety::kConstant:
      return std::lerp(low, high, 0.95625L);
    case Variety::kNearlyConstant:
      return std::lerp(high, uniform, std::sqrt(ulp(operand.dtype, 1)) / 16);
    case Variety::kUniform:
      break;
  }
  return uniform;
}

}  // namespace

void fill_input(void* data, const Operand& operand, const std::string& kind, std::uint64_t seed) {
  if (kind == "uniform") return fill(data, operand, seed, {});
  fill(data, operand, seed, [&](Exact uniform, std::mt19937_64& random) {
    return recast(uniform, operand, kind, random);
  });
}

void fill_variety(void* data, const Operand& operand, Variety variety, std::uint64_t seed) {
  if (variety == Variety::kUniform) return fill(data, operand, seed, {});
  fill(data, operand, seed, [&](Exact uniform, std::mt19937_64& random) {
    const Exact value = round_to(operand.dtype, vary(uniform, operand, variety, random));
    return value >= operand.range.low && value <= operand.range.high ? value : uniform;
  });
}

std::vector<std::int64_t> scattered_indices(std::int64_t count, std::int64_t wanted) {
  std::mt19937_64 random(static_cast<std::uint64_t>(count));
  std::vector<std::int64_t> indices(static_cast<std::size_t>(count > 0 ? wanted : 0));
  for (std::int64_t& index : indices)
    index = static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(count));
  return indices;
}

void fill_extreme(void* data, const Operand& operand, std::size_t position, bool exhaustive,
                  std::uint64_t seed) {
  std::mt19937_64 random(seed * 1'000'003 + position);
  const std::int64_t count = operand.shape.elements();
  const std::int64_t size = size_of(operand.dtype);
  const auto set_bits = [&](std::int64_t index, std::uint64_t bits) {
    std::memcpy(static_cast<char*>(data) + index * size, &bits, static_cast<std::size_t>(size));
  };
  // Random bits are nearly all huge or tiny, so most values are drawn from nearer to 1.
  for (std::int64_t i = 0; i < count; ++i) {
    const double fraction = static_cast<double>(random() >> 11) * 0x1p-52 - 1;
    const int exponent =
        static_cast<int>(random() % 4 == 0 ? random() % 64 : 24 + random() % 11) - 24;
    store(operand.dtype, data, i, std::ldexp(fraction, exponent));
    if (random() % 4 != 0) continue;
    set_bits(i, random());
    // This quiets a signalling NaN, for which pow and hypot may answer either way.
    store(operand.dtype, data, i, load(operand.dtype, data, i));
  }
  const std::vector<Exact> specials = special_values(operand.dtype);
  const std::int64_t kinds = std::ssize(specials);
  for (std::int64_t i = 0; i < std::min(count, kinds * kinds); ++i) {
    // Each later input meets the first one in every pair of special values.
    const std::int64_t choice =
        position == 0 ? i : i / kinds + static_cast<std::int64_t>(position - 1) * i;
    store(operand.dtype, data, i, specials[static_cast<std::size_t>(choice % kinds)]);
  }
  const std::int64_t patterns =
      exhaustive && size <= 2 && operand.dtype != DType::kBool ? std::int64_t{1} << (8 * size) : 0;
  for (std::int64_t i = 0; patterns <= count && i < patterns; ++i) {
    set_bits(count - patterns + i, static_cast<std::uint64_t>(i));
  }
}

}  // namespace opbench::harness
