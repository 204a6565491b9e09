#pragma once

#include <array>
#include <limits>

#include "opbench/ops/functors/info.h"
#include "opbench/ops/functors/math.h"
#include "opbench/ops/wrapping.h"

// A line is the elements of a tensor that differ only along an operator's axes. Each pass here is
// written once, for one line. The CPU runs it on a row or on many columns at once, and the GPU on a
// warp or a thread. A pass is written with these members of its `line`:
//
//   fold(op, f)      combines f(at) over every position, into a statistic of the line
//   given(k)         returns the statistic that input k holds
//   derive(f, s...)  returns the statistic f(s...)
//   any(f, s)        returns whether f(s) holds, for this line or another that runs with it
//   put(s)           makes a statistic the result
//   put_first(f)     makes the first position at which f(at) holds the result
//   map(f)           makes f(at) the result at each position
//   keep(f)          returns a function like f, which may have saved its values in the result
//
// A row has two more:
//
//   folds(op, f...)  returns an array of several folds, made in one pass
//   map(f, g, h)     also adds g(at) and h(at) to outputs 1 and 2, which all lines share
//
// `at.element(k)` is input k at a position, `at.weight(k)` is an input that all lines share, and
// `at(s)` is the value of a statistic. If a pass returns something, `finish` takes it and ends the
// pass.
namespace opbench::ops::lines {

inline constexpr std::size_t kMostOperands = 3;

// This says what an operand has an element for.
enum class Role { kAbsent, kElement, kLine, kPosition };

// This says whether a line can be cut into segments.
enum class Mixing {
  kNone,   // Its positions are independent.
  kFold,   // The pass gives the result when it is run again on the segments' results.
  kWhole,  // It cannot be cut.
};

struct Signature {
  std::array<Role, kMostOperands> inputs;
  std::array<Role, kMostOperands> outputs;
  Mixing mixing;
  bool gives_position = false;  // The result is an int64.
  bool needs_elements = false;  // An empty line has no result.
  double weight = 1;            // An element costs about as much as this many copies of one.
  bool gives_zeros = false;
};

struct Plus {
  template <class T>
  static constexpr T kIdentity = 0;

  template <class T>
  OPBENCH_INLINE T operator()(T a, T b) const {
    return plus(a, b);
  }
};

// This may drop a NaN.
struct Larger {
  template <class T>
  static constexpr T kIdentity = math::Real<T> ? -std::numeric_limits<T>::infinity()
                                               : std::numeric_limits<T>::lowest();

  template <class T>
  OPBENCH_INLINE T operator()(T a, T b) const {
    return b > a ? b : a;
  }
};

struct LargerOrNan : Larger {
  template <class T>
  OPBENCH_INLINE T operator()(T a, T b) const {
    const T larger = b > a ? b : a;
    if constexpr (math::Real<T>) {
      // A float with every bit set is a NaN.
      using Bits = typename math::Format<T>::Bits;
      return bit_cast<T>(bit_cast<Bits>(larger) | (b != b ? ~Bits{0} : Bits{0}));
    } else {
      return larger;
    }
  }
};

// A power of two scales a line without rounding. This one takes the largest numbers so far down
// that their squares can be added up.
template <class T>
inline constexpr T kShrink = static_cast<T>(sizeof(T) == 8 ? 0x1p-600 : 0x1p-80);

struct IsNotFinite {
  OPBENCH_INLINE bool operator()(auto x) const { return !(x - x == 0); }
};

struct FirstInput {
  OPBENCH_INLINE auto operator()(const auto& at) const { return at.element(0); }
};

// These give the type that a pass computes in, or void for a dtype that it does not take.
struct Exactly {
  template <class T>
  using Compute = NativeOf<T>;
};

struct InReals {
  template <class T>
  using Compute = RealOf<T>;
};

struct OnFloats {
  template <class T>
  using Compute = std::conditional_t<std::is_integral_v<T>, void, RealOf<T>>;
};

inline constexpr Signature kReduces{{Role::kElement}, {Role::kLine}, Mixing::kFold};
inline constexpr Signature kSpreads{{Role::kLine}, {Role::kElement}, Mixing::kNone};

// A reduction covers `axes` neighbouring axes, of which `axis` is the last.
inline constexpr std::array<Parameter, kMaxScalars> kOverAxes{{{"axis", -1}, {"axes", 1}}};

struct Sum : Exactly {
  static constexpr Info info{.name = "sum", .takes = Takes::kNothing, .parameters = kOverAxes};
  static constexpr std::array kSignatures{kReduces, kSpreads};

  OPBENCH_INLINE static void forward(auto& line) { line.put(line.fold(Plus(), FirstInput())); }

  OPBENCH_INLINE static void backward(auto& line) {
    const auto gradient = line.given(0);
    line.map([&](const auto& at) { return at(gradient); });
  }
};

struct Mean : InReals {
  static constexpr Info info{.name = "mean", .takes = Takes::kNothing, .parameters = kOverAxes};
  static constexpr std::array kSignatures{kReduces, kSpreads};

  // A total may overflow where the mean does not, unless the line reads a narrow type.
  template <class Line>
  OPBENCH_INLINE static void forward(Line& line) {
    using T = typename Line::Number;
    const auto total = line.fold(Plus(), FirstInput());
    if constexpr (!requires { typename Line::Narrow; }) {
      if (line.any(IsNotFinite(), total)) [[unlikely]] {
        const auto shrunk =
            line.fold(Plus(), [](const auto& at) { return at.element(0) * kShrink<T>; });
        const auto mean = [&](T whole, T small) {
          return IsNotFinite()(whole) ? small / line.count() / kShrink<T> : whole / line.count();
        };
        return line.put(line.derive(mean, total, shrunk));
      }
    }
    line.put(line.derive([&](T whole) { return whole / line.count(); }, total));
  }

  OPBENCH_INLINE static void backward(auto& line) {
    const auto share = line.derive([&](auto whole) { return whole / line.count(); }, line.given(0));
    line.map([&](const auto& at) { return at(share); });
  }
};

// The backward pass takes the input and the result. Each element that ties gets the whole gradient.
struct Max : Exactly {
  static constexpr Info info{.name = "max", .parameters = kOverAxes};
  static constexpr std::array kSignatures{
      Signature{{Role::kElement}, {Role::kLine}, Mixing::kFold, false, true},
      Signature{{Role::kLine, Role::kElement, Role::kLine}, {Role::kElement}, Mixing::kNone}};

  OPBENCH_INLINE static void forward(auto& line) {
    line.put(line.fold(LargerOrNan(), FirstInput()));
  }

  OPBENCH_INLINE static void backward(auto& line) {
    const auto gradient = line.given(0);
    const auto top = line.given(2);
    line.map([&](const auto& at) {
      const auto passed = at(gradient);
      return at.element(1) == at(top) ? passed : decltype(passed){0};
    });
  }
};

// The first NaN counts as the largest element.
struct Argmax : Exactly {
  static constexpr Info info{.name = "argmax", .takes = Takes::kNothing, .parameters = kOverAxes};
  static constexpr std::array kSignatures{
      Signature{{Role::kElement}, {Role::kLine}, Mixing::kFold, true, true, 2},
      Signature{kSpreads.inputs, kSpreads.outputs, Mixing::kNone, false, false, 1, true}};

  OPBENCH_INLINE static void forward(auto& line) {
    const auto top = line.fold(LargerOrNan(), FirstInput());
    line.put(top);
    line.put_first([&](const auto& at) {
      const auto x = at.element(0);
      return (x == at(top)) | (x != x);
    });
  }

  OPBENCH_INLINE static void backward(auto& line) {
    line.map([](const auto& /*at*/) { return 0; });
  }
};

constexpr std::array<Signature, 2> normalising(double forward_weight, double backward_weight) {
  return {{{{Role::kElement}, {Role::kElement}, Mixing::kWhole, false, false, forward_weight},
           {{Role::kElement, Role::kElement},
            {Role::kElement},
            Mixing::kWhole,
            false,
            false,
            backward_weight}}};
}

struct Softmax : OnFloats {
  static constexpr Info info{
      .name = "softmax", .takes = Takes::kOutput, .range = Domain{0, 1}, .parameters = kOverAxes};
  static constexpr std::array kSignatures = normalising(5, 2);

  OPBENCH_INLINE static void forward(auto& line) {
    const auto top = line.fold(Larger(), FirstInput());
    const auto power =
        line.keep([&](const auto& at) { return math::decay(at.element(0) - at(top)); });
    const auto scale = line.derive([](auto total) { return 1 / total; }, line.fold(Plus(), power));
    line.map([&](const auto& at) { return power(at) * at(scale); });
  }

  OPBENCH_INLINE static void backward(auto& line) {
    const auto dot =
        line.fold(Plus(), [](const auto& at) { return at.element(0) * at.element(1); });
    line.map([&](const auto& at) { return at.element(1) * (at.element(0) - at(dot)); });
  }
};

struct LogSoftmax : OnFloats {
  static constexpr Info info{.name = "log_softmax",
                             .takes = Takes::kOutput,
                             .range = Domain{-16, 0},
                             .parameters = kOverAxes};
  static constexpr std::array kSignatures = normalising(5, 4);

  OPBENCH_INLINE static void forward(auto& line) {
    const auto top = line.fold(Larger(), FirstInput());
    const auto shifted = [&](const auto& at) { return at.element(0) - at(top); };
    const auto total = line.fold(Plus(), [&](const auto& at) { return math::decay(shifted(at)); });
    const auto excess = line.derive([](auto sum) { return math::log(sum); }, total);
    line.map([&](const auto& at) { return shifted(at) - at(excess); });
  }

  OPBENCH_INLINE static void backward(auto& line) {
    const auto total = line.fold(Plus(), FirstInput());
    line.map([&](const auto& at) { return at.element(0) - math::exp(at.element(1)) * at(total); });
  }
};

}  // namespace opbench::ops::lines
