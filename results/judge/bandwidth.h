#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/run.h"

// How near GPU cases come to the memory's speed, and what misalignment costs them.
namespace opbench::results {

// The case's bandwidth over that of a device copy of as many bytes.
std::optional<double> copy_share(const CaseResult& result);

// For each case: if it is a shifted or mixed one on a GPU, how much longer it took than its aligned
// twin, as a share of that one's time.
std::vector<std::optional<double>> alignment_penalties(const std::vector<CaseResult>& cases);

// Geometric means over the GPU cases of one dtype, size and state of the cache.
struct Bandwidth {
  std::string dtype;
  std::int64_t elements = 0;
  std::string cache;
  std::int64_t cases = 0;
  // Of the aligned cases, or without any, of all.
  std::optional<double> gb_per_s = {};
  std::optional<double> copy_share = {};
  std::optional<double> shifted_penalty = {};
  std::optional<double> mixed_penalty = {};
};

std::vector<Bandwidth> bandwidths(const std::vector<CaseResult>& cases);

}  // namespace opbench::results
