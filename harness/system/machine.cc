#include "harness/system/machine.h"

#include <pwd.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "harness/cases/words.h"
#include "opbench/ops/quota.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// The first value of each key, in a file of "key: value" lines.
std::map<std::string, std::string> read_fields(const fs::path& file) {
  std::map<std::string, std::string> fields;
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    const std::size_t colon = line.find(':');
    if (colon != std::string::npos)
      fields.emplace(trim(line.substr(0, colon)), trim(line.substr(colon + 1)));
  }
  return fields;
}

std::string read_word(const fs::path& file) {
  std::string word;
  std::ifstream(file) >> word;
  return word;
}

std::set<fs::path> entries_of(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), fs::directory_iterator()};
}

std::string processor(const fs::path& root) {
  auto cpu = read_fields(root / "proc/cpuinfo");
  if (cpu.contains("CPU part"))
    return fmt::format("Arm {}/{}", cpu["CPU implementer"], cpu["CPU part"]);
  // Hypervisors give several generations one name, and Intel's names end in a clock speed.
  return fmt::format("{} (family {}, model {})", split(cpu["model name"], "@")[0],
                     cpu["cpu family"], cpu["model"]);
}

std::string caches(const fs::path& root) {
  std::vector<std::string> levels;
  for (const fs::path& cache : entries_of(root / "sys/devices/system/cpu/cpu0/cache")) {
    const std::string size = read_word(cache / "size");
    if (size.empty() || read_word(cache / "type") == "Instruction") continue;
    levels.push_back(fmt::format("L{} {}", read_word(cache / "level"), size));
  }
  return fmt::to_string(fmt::join(levels, " "));
}

std::string gpu(const fs::path& root) {
  const std::set<fs::path> cards = entries_of(root / "proc/driver/nvidia/gpus");
  return cards.empty() ? "" : read_fields(*cards.begin() / "information")["Model"];
}

}  // namespace

results::Machine this_machine(const fs::path& root) {
  return {processor(root), caches(root), ops::usable_cpus(), gpu(root)};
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
        setting.starts_with("KMP_")) {
      settings.insert(setting);
    }
  }
  return fmt::to_string(fmt::join(settings, " "));
}

}  // namespace opbench::harness
