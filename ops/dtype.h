#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "opbench/ops/half.h"

namespace opbench::ops {

// A bool is a byte that holds 0 or 1, and counts as a uint8 wherever a C++ type is needed.
enum class DType { kFloat16, kBFloat16, kFloat32, kFloat64, kInt8, kUInt8, kInt32, kInt64, kBool };

// Operators compute in and return these dtypes. Bool is only ever an input, of a few operators.
inline constexpr std::array kDTypes{DType::kFloat16, DType::kBFloat16, DType::kFloat32,
                                    DType::kFloat64, DType::kInt8,     DType::kUInt8,
                                    DType::kInt32,   DType::kInt64};

inline constexpr std::array<std::string_view, kDTypes.size() + 1> kDTypeNames{
    "float16", "bfloat16", "float32", "float64", "int8", "uint8", "int32", "int64", "bool"};

constexpr std::size_t index_of(DType dtype) { return static_cast<std::size_t>(dtype); }
constexpr std::string_view name_of(DType dtype) { return kDTypeNames[index_of(dtype)]; }
constexpr bool is_float(DType dtype) { return dtype <= DType::kFloat64; }

// Calls `visit.operator()<T>()` with the C++ type of `dtype`.
template <class Visitor>
constexpr decltype(auto) with_dtype(DType dtype, Visitor&& visit) {
  switch (dtype) {
    case DType::kFloat16:
      return visit.template operator()<Float16>();
    case DType::kBFloat16:
      return visit.template operator()<BFloat16>();
    case DType::kFloat32:
      return visit.template operator()<float>();
    case DType::kFloat64:
      return visit.template operator()<double>();
    case DType::kInt8:
      return visit.template operator()<std::int8_t>();
    case DType::kUInt8:
    case DType::kBool:
      return visit.template operator()<std::uint8_t>();
    case DType::kInt32:
      return visit.template operator()<std::int32_t>();
    case DType::kInt64:
      break;
  }
  return visit.template operator()<std::int64_t>();
}

template <class T, class... Others>
inline constexpr bool kIsOneOf = (std::is_same_v<T, Others> || ...);

template <class T>
concept Element = kIsOneOf<T, Float16, BFloat16, float, double, std::int8_t, std::uint8_t,
                           std::int32_t, std::int64_t>;

template <Element T>
constexpr DType dtype_of() {
  std::size_t i = 0;
  while (!with_dtype(kDTypes[i], []<class U>() { return std::is_same_v<T, U>; })) ++i;
  return kDTypes[i];
}

constexpr std::int64_t size_of(DType dtype) {
  constexpr std::array<std::int64_t, kDTypeNames.size()> kSizes{2, 2, 4, 8, 1, 1, 4, 8, 1};
  return kSizes[index_of(dtype)];
}

// T computes in this type when the result is not an integer by nature.
template <class T>
using RealOf = std::conditional_t<std::is_same_v<T, float> || sizeof(T) <= 2, float, double>;

// T adds in this type, which is T itself, or float32 for the 16-bit floats.
template <class T>
using NativeOf = std::conditional_t<kIsOneOf<T, Float16, BFloat16>, float, T>;

constexpr DType real_of(DType dtype) {
  return dtype == DType::kFloat32 || size_of(dtype) <= 2 ? DType::kFloat32 : DType::kFloat64;
}

constexpr DType native_of(DType dtype) { return size_of(dtype) == 2 ? DType::kFloat32 : dtype; }

}  // namespace opbench::ops
