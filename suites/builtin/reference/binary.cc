#include <cmath>

#include "suites/builtin/reference/formula.h"
#include "suites/builtin/reference/rounding.h"

namespace opbench::builtin {
namespace {

Whole floor_quotient(Whole a, Whole b) {
  return b == 0 ? 0 : a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

// Returns a^b modulo 2^64, for b >= 0.
Whole whole_power(Whole a, Whole b) {
  if (b == 0) return 1;
  const auto root = static_cast<std::uint64_t>(whole_power(a, b / 2));
  return static_cast<std::int64_t>(root * root * static_cast<std::uint64_t>(b % 2 == 1 ? a : 1));
}

Rule div_rule() {
  return {exact([](Exact a, Exact b) { return a / b; },
                [](Whole a, Whole b) { return b == 0 ? 0 : a / b; }),
          real([](Exact, Exact b) { return 1 / b; }),
          real([](Exact a, Exact b) { return -(a / b) / b; }), [](const Point& p) {
            return is_ordinary(p.working, p.g / p.b) && is_ordinary(p.working, p.a / p.b);
          }};
}

Rule mod_rule() {
  const auto on_reals = [](Exact a, Exact b) {
    const Exact rest = std::fmod(a, b);
    if (rest == 0) return std::copysign(rest, b);
    return std::signbit(rest) != std::signbit(b) ? rest + b : rest;
  };
  // It is the quotient in the working dtype that is floored.
  const auto factor = [](const Point& p) -> Exact {
    if (p.working == DType::kFloat32)
      return -std::floor(static_cast<float>(p.a) / static_cast<float>(p.b));
    return -std::floor(static_cast<double>(p.a) / static_cast<double>(p.b));
  };
  return {
      exact(on_reals, [](Whole a, Whole b) { return b == 0 ? 0 : a - b * floor_quotient(a, b); }),
      kOne, exact(factor, [](Whole a, Whole b) { return -floor_quotient(a, b); })};
}

// Returns a^(b - 1), with the exponent rounded to the working dtype.
Exact lower_power(const Point& p) {
  const Exact exponent = p.working == DType::kFloat32 ? static_cast<float>(p.b) - 1.0F
                                                      : static_cast<double>(p.b) - 1.0;
  return std::pow(p.a, exponent);
}

Rule power_rule() {
  const auto on_integers = [](Whole a, Whole b) -> std::optional<Whole> {
    if (b < 0 && a * a != 1) return std::nullopt;
    return whole_power(a, b < 0 ? -b : b);
  };
  const auto factor_on_integers = [](Whole a, Whole b) -> std::optional<Whole> {
    if (b < 0) return std::nullopt;
    return b == 0 ? 0 : b * whole_power(a, b - 1);
  };
  return {
      exact([](Exact a, Exact b) { return std::pow(a, b); }, on_integers),
      exact([](const Point& p) { return p.b == 0 ? 0 : p.b * lower_power(p); }, factor_on_integers),
      real([](Exact a, Exact b) { return a == 0 && b >= 0 ? 0 : std::pow(a, b) * std::log(a); }),
      [](const Point& p) {
        return is_ordinary(p.working, lower_power(p)) && is_ordinary(p.working, std::pow(p.a, p.b));
      }};
}

Rule hypot_rule() {
  return {real([](Exact a, Exact b) { return std::hypot(a, b); }),
          real([](Exact a, Exact b) { return a == 0 && b == 0 ? a : a / std::hypot(a, b); }),
          real([](Exact a, Exact b) { return a == 0 && b == 0 ? b : b / std::hypot(a, b); }),
          [](const Point& p) { return is_ordinary(p.working, std::hypot(p.a, p.b)); }};
}

}  // namespace

const Rules& binary_rules() {
  constexpr Formula kLess = exact([](auto a, auto b) { return a < b; });
  constexpr Formula kLessEqual = exact([](auto a, auto b) { return a <= b; });
  constexpr Formula kGreater = exact([](auto a, auto b) { return a > b; });
  constexpr Formula kGreaterEqual = exact([](auto a, auto b) { return a >= b; });
  static const Rules rules{
      {"add", {exact([](auto a, auto b) { return a + b; }), kOne, kOne}},
      {"sub", {exact([](auto a, auto b) { return a - b; }), kOne, exact([](auto) { return -1; })}},
      {"mul",
       {exact([](auto a, auto b) { return a * b; }), exact([](auto, auto b) { return b; }),
        exact([](auto a, auto) { return a; })}},
      {"div", div_rule()},
      {"mod", mod_rule()},
      {"power", power_rule()},
      {"maximum",
       {exact([](auto a, auto b) { return b != b || a < b ? b : a; }), kGreaterEqual, kLess}},
      {"minimum",
       {exact([](auto a, auto b) { return b != b || a > b ? b : a; }), kLessEqual, kGreater}},
      {"hypot", hypot_rule()},
      {"equal", {exact([](auto a, auto b) { return a == b; })}},
      {"not_equal", {exact([](auto a, auto b) { return a != b; })}},
      {"less", {kLess}},
      {"less_equal", {kLessEqual}},
      {"greater", {kGreater}},
      {"greater_equal", {kGreaterEqual}},
  };
  return rules;
}

const Rules& scalar_rules() {
  const auto smooth = [](Exact x, Exact s) {
    const Exact k = 1 / (s * s);
    return std::fabs(x) <= k ? s * s * x * x / 2 : std::fabs(x) - k / 2;
  };
  const auto slope = [](Exact x, Exact s) {
    return std::fabs(x) > 1 / (s * s) ? std::copysign(1.0L, x) : s * s * x;
  };
  static const Rules rules{
      {"rpower_scalar",
       {{[](const Point& p) { return std::pow(p.b, p.a); },
         [](Whole x, Whole s) { return power_rule().forward.whole(s, x); }},
        real([](Exact y, Exact s) { return s == 0 && std::fabs(y) <= 1 ? 0 : y * std::log(s); })}},
      {"smooth_l1", {real(smooth), real(slope)}},
  };
  return rules;
}

}  // namespace opbench::builtin
