#include "harness/commits/shell.h"

#include <fmt/ranges.h>

#include "harness/names.h"
#include "harness/process/memory_file.h"
#include "harness/system/interrupt.h"

namespace opbench::harness {
namespace {

constexpr std::size_t kMostTellingLines = 4;
constexpr std::size_t kMostTellingBytes = 400;

// Returns the first errors, or else the last lines. A log that they name may be gone by then.
Values telling_lines(const std::string& output) {
  Values errors;
  Values others;
  bool is_in_cmake_error = false;
  for (const std::string& line : results::lines_in(output)) {
    const std::string text = trim(line);
    if (text.empty() || matches("see *.log*", text)) continue;
    // CMake indents its message under the line that gives the place.
    if (is_in_cmake_error && line.starts_with(' ')) {
      errors.back() += ' ' + text;
      continue;
    }
    is_in_cmake_error = text.starts_with("CMake Error");
    const bool is_error = is_in_cmake_error || matches("*error:*", text) ||
                          matches("*undefined reference*", text) || text.starts_with("fatal:");
    (is_error ? errors : others).push_back(text);
  }
  if (errors.size() > kMostTellingLines) errors.resize(kMostTellingLines);
  if (others.size() > kMostTellingLines)
    others.erase(others.begin(), others.end() - kMostTellingLines);
  return errors.empty() ? others : errors;
}

std::string describe_failure(int status, const std::string& output) {
  if (status == 0) return "";
  Values lines = telling_lines(output);
  for (std::string& line : lines) {
    if (const std::size_t end = line.find(' ', kMostTellingBytes); end != std::string::npos)
      line = line.substr(0, end) + " ...";
  }
  return fmt::format("{}{}{}", describe_status(status), lines.empty() ? "" : ": ",
                     fmt::join(lines, " | "));
}

}  // namespace

std::string run_in_shell(const std::string& command, const std::filesystem::path& folder,
                         const Variables& variables) {
  const Descriptor nothing = open_to_read("/dev/null");
  const MemoryFile log("opbench-build");
  Subprocess shell({"sh", "-c", command},
                   {.descriptors = {{0, nothing.get()}, {1, log.get()}, {2, log.get()}},
                    .folder = folder,
                    .own_group = true,
                    .variables = variables,
                    .dies_with_us = true});
  while (!shell.wait_for(std::chrono::milliseconds(50))) check_interrupts();
  check_interrupts();
  return describe_failure(shell.wait(), log.text());
}

std::string run_to_the_end(const std::string& command, const std::filesystem::path& folder) {
  const Descriptor nothing = open_to_read("/dev/null");
  const MemoryFile log("opbench-build");
  Subprocess shell(
      {"sh", "-c", command},
      {.descriptors = {{0, nothing.get()}, {1, log.get()}, {2, log.get()}}, .folder = folder});
  const int status = shell.wait();
  return describe_failure(status, log.text());
}

}  // namespace opbench::harness
