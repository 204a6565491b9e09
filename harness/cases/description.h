#pragma once

#include <string>
#include <vector>

#include "harness/cases/selection.h"
#include "opbench/attribute.h"
#include "results/run.h"

namespace opbench::harness {

// What a library says of one operator. Values are spelt as on the axes.
struct OperatorInfo {
  std::string name;
  Values aliases = {};
  bool parallel = false;
  Values forward_dtypes = {};
  Values backward_dtypes = {};
  Values requests = {};
  Values devices = {};
  Values backends = {};
  Attributes attributes = {};  // With their defaults.
  bool takes_any_input = false;
  Values storages = {};
};

struct Description {
  std::string name;
  std::vector<OperatorInfo> operators = {};
  std::string compiler = {};
  std::string flags = {};
  std::string isa = {};
  std::string openmp_runtime = {};  // Empty if it uses none.
  int openmp_threads = 1;
  std::vector<results::Dependency> dependencies = {};  // Without their hashes.
};

}  // namespace opbench::harness
