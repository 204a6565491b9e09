#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/run.h"

// These functions say how near GPU cases come to the memory's speed, and what misalignment costs.
namespace opbench::results {

// Returns the case's bandwidth over that of a device copy of as many bytes.
std::optional<double> copy_share(const CaseResult& result);

// Returns how much longer each case took than its aligned twin, as a share of the twin's time. Only
// a shifted or mixed case on a GPU has such a penalty.
std::vector<std::optional<double>> alignment_penalties(const std::vector<CaseResult>& cases);

// These are geometric means over the GPU cases of one dtype, size and state of the cache.
struct Bandwidth {
  std::string dtype;
  std::int64_t elements = 0;
  std::string cache;
  std::int64_t cases = 0;
  // The speed and the share cover the aligned cases, or all cases if none is aligned.
  std::optional<double> gb_per_s = {};
  std::optional<double> copy_share = {};
  std::optional<double> shifted_penalty = {};
  std::optional<double> mixed_penalty = {};
};

std::vector<Bandwidth> bandwidths(const std::vector<CaseResult>& cases);

}  // namespace opbench::results
