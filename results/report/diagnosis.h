#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/report/table.h"
#include "results/run.h"

namespace opbench::results {

// A step says how the gate did on kernels that are known to be slower, and on unchanged ones.
struct ControlStep {
  double slowdown = 0;
  double threshold = 0;
  int cases = 0;
  int found = 0;
  int false_alarms = 0;
};

// A diagnosis says what a machine can measure.
struct Diagnosis {
  Machine machine;
  int online_cpus = 0;
  std::optional<double> cpu_quota;
  double memory_bytes = 0;
  std::string governor;  // It is empty if the system does not say.
  std::string isa;
  std::string openmp_runtime;
  int openmp_threads = 1;
  std::string openmp_environment;
  std::string distrust;            // This says why the cores cannot be trusted with parallel work.
  std::vector<ControlStep> steps;  // The smallest slowdown comes first.
  std::string gpu = {};
  std::string gpu_problem = {};  // This says why there is no GPU to use.
  bool sees_throttling = false;
};

// Returns the smallest step from which on every slowdown was found, with no false alarm.
std::optional<ControlStep> smallest_detectable(const std::vector<ControlStep>& steps);

std::string render(const Diagnosis& diagnosis, Format format);

}  // namespace opbench::results
