#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/report/format.h"
#include "results/run.h"

namespace opbench::results {

// How the gate did on kernels that are known to be slower, and on unchanged ones beside them.
struct ControlStep {
  double slowdown = 0;
  double threshold = 0;
  int cases = 0;
  int found = 0;
  int false_alarms = 0;
};

// What a machine can measure.
struct Diagnosis {
  Machine machine;
  int online_cpus = 0;
  std::optional<double> cpu_quota;
  double memory_bytes = 0;
  std::string governor;  // Empty if the system does not say.
  std::string isa;
  std::string openmp_runtime;
  int openmp_threads = 1;
  std::string openmp_environment;
  std::string distrust;            // Why the cores cannot be trusted with parallel work, if so.
  std::vector<ControlStep> steps;  // Smallest first.
  std::string gpu = {};
  std::string gpu_problem = {};  // Why there is none to use.
  bool sees_throttling = false;
};

// The least slowdown from which on every case was found and none invented.
std::optional<ControlStep> smallest_detectable(const std::vector<ControlStep>& steps);

std::string render(const Diagnosis& diagnosis, Format format);

}  // namespace opbench::results
