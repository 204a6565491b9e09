#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace opbench::ops {

// A quota is what this process's control groups (v1 or v2) allow. The tightest ancestor counts.
struct Quota {
  std::optional<double> cpus;
  std::optional<std::int64_t> memory_bytes;
};

// `root` is where /proc and /sys are found.
Quota read_quota(const std::filesystem::path& root = "/");

// Returns `cpus`, limited by this process's quota, but at least one.
int cut_to_quota(int cpus);

// Returns how many CPUs this process can keep busy: its affinity mask, limited by its quota.
int usable_cpus();

}  // namespace opbench::ops
