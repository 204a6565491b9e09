#include "opbench/ops/host.h"

#include <cstdlib>
#include <fstream>

#include "opbench/ops/text.h"

namespace opbench::ops {
namespace {

namespace fs = std::filesystem;

std::string processor(const fs::path& root) {
  auto cpu = read_fields(root / "proc/cpuinfo");
  if (cpu.contains("CPU part")) return "Arm " + cpu["CPU implementer"] + "/" + cpu["CPU part"];
  // Hypervisors give several generations one name, and Intel's names end in a clock speed.
  return split(cpu["model name"], "@")[0] + " (family " + cpu["cpu family"] + ", model " +
         cpu["model"] + ")";
}

}  // namespace

Host read_host(const fs::path& root) {
  Host host{processor(root), ""};
  for (const fs::path& cache : entries_of(root / "sys/devices/system/cpu/cpu0/cache")) {
    const std::string size = read_word(cache / "size");
    const std::string level = read_word(cache / "level");
    if (size.empty() || read_word(cache / "type") == "Instruction") continue;
    host.caches.append(host.caches.empty() ? "L" : " L").append(level).append(" ").append(size);
    if (level == "2") host.level2_bytes = 1024 * std::atoll(size.c_str());
  }
  return host;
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

}  // namespace opbench::ops
