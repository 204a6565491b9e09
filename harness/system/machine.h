#pragma once

#include <filesystem>
#include <string>

#include "results/run.h"

namespace opbench::harness {

// `root` is where /proc and /sys are found.
results::Machine this_machine(const std::filesystem::path& root = "/");

// What a process could allocate now without swapping or meeting a limit.
double available_memory_bytes();

// The login name that this process runs under; "nobody" if it has none, as in some containers.
std::string this_account();

// The governors that set the processors' clock speeds, or empty if the system does not say.
std::string cpu_governors(const std::filesystem::path& root = "/");

// The environment variables that steer OpenMP and the tuner: "OMP_NUM_THREADS=2
// OMP_PROC_BIND=true".
std::string openmp_environment();

}  // namespace opbench::harness
