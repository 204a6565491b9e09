#include "opbench/ops/quota.h"

#include <sched.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace opbench::ops {
namespace {

namespace fs = std::filesystem;

// Returns the `index`-th number in a file. "max", -1 and a missing file all mean no limit.
std::optional<std::int64_t> read_limit(const fs::path& file, int index = 0) {
  std::ifstream stream(file);
  std::int64_t value = 0;
  for (int i = 0; i <= index; ++i) stream >> value;
  return stream && value > 0 ? std::optional(value) : std::nullopt;
}

template <class T>
void tighten(std::optional<T>& limit, std::optional<T> other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

std::optional<double> ratio(std::optional<std::int64_t> time, std::optional<std::int64_t> period) {
  if (!time || !period) return std::nullopt;
  return static_cast<double>(*time) / static_cast<double>(*period);
}

void read_group(const fs::path& group, Quota& quota) {
  tighten(quota.cpus, ratio(read_limit(group / "cpu.max"), read_limit(group / "cpu.max", 1)));
  tighten(quota.cpus,
          ratio(read_limit(group / "cpu.cfs_quota_us"), read_limit(group / "cpu.cfs_period_us")));
  tighten(quota.memory_bytes, read_limit(group / "memory.max"));
  tighten(quota.memory_bytes, read_limit(group / "memory.limit_in_bytes"));
}

}  // namespace

Quota read_quota(const fs::path& root) {
  Quota quota;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is "id:controllers:path"; v2 names no controller.
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    fs::path group = root / "sys/fs/cgroup" / controllers;
    read_group(group, quota);
    for (const fs::path& step : fs::path(path).relative_path()) read_group(group /= step, quota);
  }
  return quota;
}

int cut_to_quota(int cpus) {
  return std::clamp(static_cast<int>(read_quota().cpus.value_or(cpus)), 1, cpus);
}

int usable_cpus() {
  cpu_set_t mask;
  const int allowed =
      sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : CPU_SETSIZE;
  return cut_to_quota(allowed);
}

}  // namespace opbench::ops
