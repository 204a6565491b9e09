#include "harness/system/tools.h"

#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "harness/process/subprocess.h"

namespace opbench::harness {

std::string lack_of(const std::string& tool) {
  static std::map<std::string, bool> is_there;
  if (!is_there.contains(tool)) is_there[tool] = output_of({tool, "--version"}).has_value();
  if (is_there[tool]) return "";
  return fmt::format("{} is missing; install the package {}", tool,
                     tool == "valgrind" ? tool : "binutils");
}

std::string run_tool(const std::vector<std::string>& words) {
  if (const std::string lack = lack_of(words[0]); !lack.empty()) throw std::runtime_error(lack);
  if (const auto text = output_of(words)) return *text;
  throw std::runtime_error(capture(words, true).text.substr(0, 300));
}

}  // namespace opbench::harness
