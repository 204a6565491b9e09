#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "opbench/ops/scalar.h"

namespace opbench::ops {

// A domain holds an input's typical values, where the operator is defined and takes no slow path.
struct Domain {
  double low = -8;
  double high = 8;
};

inline constexpr Domain kPositive{0.125, 8};
inline constexpr Domain kInsideUnit{-0.96875, 0.96875};

// This says what an operator's backward pass reads beside the incoming gradient.
enum class Takes { kNothing, kInput, kOutput, kNoBackward };

// This says in which passes a functor sees integers as they are. In the others it sees them as
// reals, and its result is converted back.
enum class Integers { kNever, kForward, kAlways };

// This says what becomes of an operator's scalars.
enum class Scalars {
  kConverted,  // They take the tensor's dtype, or float32 for a 16-bit float.
  kKept,       // They keep their precision. A real one makes an integer tensor's result float64.
  kExponent,   // They are kept too, and a negative one has no integer result.
  kCompared,   // They are converted too, but an integer tensor is compared with their true values.
};

// This says what an operator makes of the zeros that a sparse input does not store.
enum class Sparsity {
  kNone,        // Its inputs must be made dense.
  kKeepsZeros,  // It gives 0 for 0, so it keeps the pattern.
  kScales,      // So does this one, while its scalar is finite and not 0.
  kShifts,      // All zeros become one other value.
  kSum,         // The result has the union of two patterns.
  kProduct,     // The result has their intersection.
  kSumOfRows,   // The result has the union of any number of patterns, which must be of rows.
};

// This is the primitive of oneDNN that can stand in for an operator.
enum class Primitive { kNone, kSum, kPower };

// A parameter is a scalar attribute, with the value that suites give it.
struct Parameter {
  std::string_view name;
  Scalar example;
};

inline constexpr std::size_t kMaxScalars = 5;

// Info holds everything about an operator other than its arithmetic.
struct Info {
  std::string_view name;
  std::string_view aliases = {};  // Spaces separate them.
  Domain domain = {};
  std::optional<Domain> second_domain = {};  // It is set if a second input's domain differs.
  Takes takes = Takes::kInput;
  std::optional<Domain> range = {};  // It is set if backward takes an output of another domain.
  Integers integers = Integers::kNever;
  // These bound float32 and float64 errors. 0.5 is correct rounding. 16-bit floats are within 1.
  double max_ulp = 0.5;
  double gradient_ulp = 0.5;
  // This many of the first gradients equal the incoming one, and cost nothing in place.
  std::size_t passed_gradients = 0;
  std::array<Parameter, kMaxScalars> parameters = {};
  Scalars scalars = Scalars::kConverted;
  Sparsity sparsity = Sparsity::kNone;
  Primitive primitive = Primitive::kNone;
  // Computing an element costs more than moving it, so its loops are neither fused nor unrolled.
  bool is_costly = false;

  // Returns whether a scalar can give the result another dtype than the input's.
  constexpr bool promotes() const {
    return scalars == Scalars::kKept || scalars == Scalars::kExponent;
  }

  constexpr std::size_t parameter_count() const {
    std::size_t count = 0;
    while (count < kMaxScalars && !parameters[count].name.empty()) ++count;
    return count;
  }
};

// A pair holds the two results of a functor, such as a binary backward pass.
template <class T>
struct Pair {
  T first;
  T second;
};

template <class... Functors>
struct List {};

}  // namespace opbench::ops
