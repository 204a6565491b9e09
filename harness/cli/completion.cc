#include <fmt/ranges.h>

#include "harness/cli/help.h"
#include "harness/cli/output.h"
#include "results/cases/axes.h"

namespace opbench::harness {
namespace {

constexpr std::string_view kCompleter =
#include "completion.bash.inc"
    ;

std::string bash_case(std::string_view key, const auto& words) {
  return fmt::format("    {}) echo '{}' ;;\n", key, fmt::join(words, " "));
}

Status execute_completion(const Arguments& /*arguments*/) {
  std::string cases;
  std::vector<std::string_view> commands{"--help", "--version"};
  for (const Command& command : all_commands()) {
    commands.push_back(command.name);
    Values names;
    const Options options = options_of(command);
    for (const auto& option : options.options()) names.push_back("--" + option->long_name());
    cases += bash_case(command.name, names);
  }
  cases += bash_case("opbench", commands) + bash_case("--format", results::kFormatNames);
  for (const results::Axis& axis : results::all_axes()) {
    cases +=
        bash_case("--" + axis.key, axis.choices.empty() ? split(axis.fallback, ",") : axis.choices);
  }
  print(fmt::format("{}\n_opbench_words() {{\n  case $1 in\n{}  esac\n}}\n", kCompleter, cases));
  return Status::kClean;
}

}  // namespace

Command completion_command() {
  return {{"completion", "", 0, 0, "print the script that completes opbench's words in bash"},
          nullptr,
          execute_completion,
          R"text(
The script completes commands, options, suites, operators and the values of axes. The .deb installs
it.

Examples:
  source <(opbench completion)
)text"};
}

}  // namespace opbench::harness
