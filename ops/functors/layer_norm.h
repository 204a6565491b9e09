#pragma once

#include "opbench/ops/functors/lines.h"

namespace opbench::ops::lines {

// It normalises over the last `axes` axes. Forward takes x, gamma and beta. Backward takes the
// incoming gradient, x and gamma, and gives the gradients of x, gamma and beta.
struct LayerNorm : OnFloats {
  static constexpr Info info{.name = "layer_norm", .parameters = {{{"axes", 1}, {"eps", 1e-5}}}};
  static constexpr std::array kSignatures{
      Signature{{Role::kElement, Role::kPosition, Role::kPosition},
                {Role::kElement},
                Mixing::kWhole,
                false,
                false,
                3},
      Signature{{Role::kElement, Role::kElement, Role::kPosition},
                {Role::kElement, Role::kPosition, Role::kPosition},
                Mixing::kWhole,
                false,
                false,
                7}};

  // The lines are rows, whose statistics are plain numbers. Those of most rows take one pass for
  // the mean, and one for the spread, which is the variance plus eps. That is not enough where the
  // mean's rounding would show in the deviations, or where their squares leave the dtype's range.
  template <class T>
  OPBENCH_INLINE static bool is_plain(T mean, T spread) {
    return mean * mean / 16 <= spread && spread >= kLeastSpread<T> && !IsNotFinite()(spread);
  }

  template <class T>
  static constexpr T kLeastSpread = static_cast<T>(sizeof(T) == 8 ? 0x1p-900 : 0x1p-100);

  // These describe a row after it has been scaled. Its mean has two parts.
  template <class T>
  struct Moments {
    T mean;
    T inverse;  // This is the reciprocal of the standard deviation.
    T rest = 0;
    T scale = 1;

    OPBENCH_INLINE T deviation(T x) const { return x * scale - mean - rest; }
  };

  // Takes what the plain passes found for input k.
  template <class T>
  OPBENCH_INLINE static Moments<T> careful_moments(auto& line, std::size_t k, T mean, T spread) {
    Moments<T> of{0, 0};
    if (IsNotFinite()(spread)) of.scale = kShrink<T>;
    if (spread < kLeastSpread<T> && mean * mean < 1) of.scale = 1 / kShrink<T>;
    const auto deviation = [&](const auto& at) { return of.deviation(at.element(k)); };
    // The first pass comes near the mean, the second finds the nearest number, and the third the
    // rest.
    for (int pass = 0; pass < 3; ++pass)
      (pass < 2 ? of.mean : of.rest) += line.fold(Plus(), deviation) / line.count();
    const T squares =
        line.fold(Plus(), [&](const auto& at) { return deviation(at) * deviation(at); });
    // Once it is scaled, eps may underflow where its root does not.
    const T root = math::sqrt(line.scalar()) * of.scale;
    of.inverse = 1 / (squares == 0 ? root : math::sqrt(squares / line.count() + root * root));
    return of;
  }

  OPBENCH_INLINE static void forward(auto& line) {
    const auto mean = line.fold(Plus(), FirstInput()) / line.count();
    const auto deviation = [&](const auto& at) { return at.element(0) - mean; };
    const auto squares =
        line.fold(Plus(), [&](const auto& at) { return deviation(at) * deviation(at); });
    const auto spread = squares / line.count() + line.scalar();
    if (!is_plain(mean, spread)) [[unlikely]] {
      const auto of = careful_moments(line, 0, mean, spread);
      return line.map([&](const auto& at) {
        return of.deviation(at.element(0)) * of.inverse * at.weight(1) + at.weight(2);
      });
    }
    const auto inverse = 1 / math::sqrt(spread);
    line.map([&](const auto& at) { return deviation(at) * inverse * at.weight(1) + at.weight(2); });
  }

  template <class T>
  struct Statistics {
    T mean;
    T spread;
    T inverse;
    T drift;
    T stretch;
  };

  struct Weighted {
    OPBENCH_INLINE auto operator()(const auto& at) const { return at.element(0) * at.weight(2); }
  };

  template <class Line>
  OPBENCH_INLINE static Statistics<typename Line::Number> backward(Line& line) {
    const auto mean =
        line.fold(Plus(), [](const auto& at) { return at.element(1); }) / line.count();
    const auto deviation = [&](const auto& at) { return at.element(1) - mean; };
    const auto sums = line.folds(
        Plus(), [&](const auto& at) { return deviation(at) * deviation(at); }, Weighted(),
        [&](const auto& at) { return Weighted()(at) * deviation(at); });
    const auto share = 1 / line.count();
    const auto spread = sums[0] * share + line.scalar();
    const auto inverse = 1 / math::sqrt(spread);
    return {mean, spread, inverse, sums[1] * share, sums[2] * share * inverse};
  }

  template <class T>
  OPBENCH_INLINE static void finish(auto& line, const Statistics<T> of) {
    if (!is_plain(of.mean, of.spread)) [[unlikely]] {
      const auto own = careful_moments(line, 1, of.mean, of.spread);
      const auto normal = [&](const auto& at) {
        return own.deviation(at.element(1)) * own.inverse;
      };
      const T total =
          line.fold(Plus(), [&](const auto& at) { return Weighted()(at) * normal(at); });
      return put_gradients(line, normal, own.inverse * own.scale, of.drift, total / line.count());
    }
    const auto normal = [&](const auto& at) { return (at.element(1) - of.mean) * of.inverse; };
    put_gradients(line, normal, of.inverse, of.drift, of.stretch);
  }

  template <class T>
  OPBENCH_INLINE static void put_gradients(auto& line, const auto& normal, T inverse, T drift,
                                           T stretch) {
    line.map(
        [&](const auto& at) { return (Weighted()(at) - drift - normal(at) * stretch) * inverse; },
        [&](const auto& at) { return at.element(0) * normal(at); }, FirstInput());
  }
};

}  // namespace opbench::ops::lines
