#pragma once

#include <string>
#include <vector>

#include "harness/names.h"
#include "opbench/attribute.h"
#include "opbench/layout.h"

namespace opbench::harness {

// These are in the order of their numbers in the C interface.
inline constexpr std::array<std::string_view, 2> kDeviceNames{"cpu", "cuda"};

// This is what a library says of one operator. Values are spelt as on the axes.
struct OperatorInfo {
  std::string name;
  Values aliases = {};
  bool parallel = false;
  Values forward_dtypes = {};
  Values backward_dtypes = {};
  Values requests = {};
  Values devices = {};
  Values backends = {};
  Attributes attributes = {};  // Their values are the defaults.
  bool takes_any_input = false;
  Values storages = {};
  std::vector<Dimension> dimensions = {};
  bool takes_strides = false;
  bool has_pool = false;

  Values dimension_names() const {
    Values names;
    for (const Dimension& dimension : dimensions) names.push_back(dimension.name);
    return names;
  }
};

struct Description {
  std::string name;
  std::vector<OperatorInfo> operators = {};
  std::string compiler = {};
  std::string flags = {};
  std::string isa = {};
  std::string openmp_runtime = {};  // It is empty if the library uses no OpenMP.
  int openmp_threads = 1;
  std::vector<results::Dependency> dependencies = {};  // Their hashes are not filled in.
};

}  // namespace opbench::harness
