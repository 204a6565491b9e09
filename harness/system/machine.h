#pragma once

#include <filesystem>
#include <string>

#include "results/run.h"

namespace opbench::harness {

// `root` is where /proc and /sys are found.
results::Machine this_machine(const std::filesystem::path& root = "/");

// Returns how much a process could allocate now without swapping or meeting a limit.
double available_memory_bytes();

// Returns this process's login name, or "nobody" if it has none, as in some containers.
std::string this_account();

// Returns the governors of the processors' clock speeds, or empty text if the system names none.
std::string cpu_governors(const std::filesystem::path& root = "/");

// Returns the variables that steer OpenMP and the tuner: "OMP_NUM_THREADS=2 OMP_PROC_BIND=true".
std::string openmp_environment();

}  // namespace opbench::harness
