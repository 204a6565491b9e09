#pragma once

#include <algorithm>
#include <optional>

#include "results/run.h"

// A case's roof is the most GFLOP/s that the machine allows it: the peak of the arithmetic, or what
// the bandwidth can feed if that is less.
namespace opbench::results {

inline std::optional<double> gflop_per_s(const CaseResult& c) {
  const std::optional<double> ns = c.time_ns();
  if (c.roofline.flops <= 0 || !ns) return std::nullopt;
  return c.roofline.flops / *ns;
}

inline double flops_per_byte(const CaseResult& c) {
  return c.roofline.flops / static_cast<double>(std::max<std::int64_t>(c.bytes, 1));
}

inline std::optional<double> roof_of(const CaseResult& c) {
  const double roof =
      std::min(c.roofline.peak_gflop_per_s, flops_per_byte(c) * c.roofline.peak_gb_per_s);
  return roof > 0 ? std::optional(roof) : std::nullopt;
}

inline std::optional<double> roof_share(const CaseResult& c) {
  const std::optional<double> rate = gflop_per_s(c);
  const std::optional<double> roof = roof_of(c);
  return rate && roof ? std::optional(*rate / *roof) : std::nullopt;
}

}  // namespace opbench::results
