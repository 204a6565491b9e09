#pragma once

#include <filesystem>
#include <string>

#include "results/run.h"

namespace opbench::harness {

// `root` is where /proc and /sys are found.
results::Machine this_machine(const std::filesystem::path& root = "/");

// What a process could allocate now without swapping or meeting a limit.
double available_memory_bytes();

// The environment variables that steer OpenMP runtimes: "OMP_NUM_THREADS=2 OMP_PROC_BIND=true".
std::string openmp_environment();

}  // namespace opbench::harness
