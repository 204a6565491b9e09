#include "harness/system/machine.h"

#include <pwd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <fmt/ranges.h>

#include "harness/names.h"
#include "opbench/ops/host.h"
#include "opbench/ops/quota.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

constexpr std::array kTunerSettings{"OPBENCH_TUNING=", "OPBENCH_MODES=", "OPBENCH_WEIGHT_SCALE=",
                                    "OPBENCH_PROFILE=", "OPBENCH_ONEDNN="};

using ops::entries_of;
using ops::read_fields;
using ops::read_word;

std::string gpu(const fs::path& root) {
  const std::set<fs::path> cards = entries_of(root / "proc/driver/nvidia/gpus");
  return cards.empty() ? "" : read_fields(*cards.begin() / "information")["Model"];
}

}  // namespace

results::Machine this_machine(const fs::path& root) {
  const ops::Host host = ops::read_host(root);
  return {host.processor, host.caches, ops::usable_cpus(), gpu(root)};
}

double available_memory_bytes() {
  const std::string kibibytes = split(read_fields("/proc/meminfo")["MemAvailable"], " ")[0];
  double bytes = 1024 * parse_number<double>(kibibytes).value_or(HUGE_VAL);
  if (const auto quota = ops::read_quota().memory_bytes)
    bytes = std::min(bytes, static_cast<double>(*quota));
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return std::min(bytes, static_cast<double>(limit.rlim_cur));
}

std::string this_account() {
  const passwd* entry = getpwuid(geteuid());
  return entry == nullptr ? "nobody" : entry->pw_name;
}

std::string cpu_governors(const fs::path& root) {
  std::set<std::string> governors;
  for (const fs::path& policy : entries_of(root / "sys/devices/system/cpu/cpufreq")) {
    governors.insert(read_word(policy / "scaling_governor"));
  }
  governors.erase("");
  return fmt::to_string(fmt::join(governors, ", "));
}

std::string openmp_environment() {
  std::set<std::string_view> settings;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view setting = *variable;
    if (setting.starts_with("OMP_") || setting.starts_with("GOMP_") ||
        setting.starts_with("KMP_") || std::ranges::any_of(kTunerSettings, [&](const char* name) {
          return setting.starts_with(name);
        })) {
      settings.insert(setting);
    }
  }
  return fmt::to_string(fmt::join(settings, " "));
}

}  // namespace opbench::harness
