#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace opbench::ops {

// What this process's control groups (v1 or v2) allow. The tightest of all ancestors counts.
struct Quota {
  std::optional<double> cpus;
  std::optional<std::int64_t> memory_bytes;
};

// `root` is where /proc and /sys are found.
Quota read_quota(const std::filesystem::path& root = "/");

// So many CPUs, cut to this process's quota; at least one.
int cut_to_quota(int cpus);

// The CPUs that this process can keep busy: its affinity mask, cut to its quota.
int usable_cpus();

}  // namespace opbench::ops
