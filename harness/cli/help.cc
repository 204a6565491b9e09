#include "harness/cli/help.h"

#include <sstream>

#include <fmt/format.h>

#include "harness/cli/options.h"

namespace opbench::harness {
namespace {

constexpr std::string_view kExamples = "Examples:\n";

}  // namespace

std::vector<Command> all_commands() {
  return {init_command(),    run_command(),        sweep_command(),   compare_command(),
          list_command(),    verify_command(),     capture_command(), eval_command(),
          check_command(),   accept_command(),     mute_command(),    rename_command(),
          explain_command(), bisect_command(),     runs_command(),    history_command(),
          query_command(),   report_command(),     site_command(),    import_command(),
          export_command(),  merge_command(),      prune_command(),   tune_command(),
          doctor_command(),  completion_command(), man_command()};
}

Options options_of(const Command& command) {
  Options options(kHelpColumns);
  declare_common(options);
  if (command.declare != nullptr) command.declare(options);
  return options;
}

std::string usage_of(const Command& command) {
  return trim(fmt::format("opbench {} {}", command.name, command.operands));
}

std::string description_of(const Command& command) {
  return trim(command.help.substr(0, command.help.find(kExamples)));
}

std::string examples_of(const Command& command) {
  return std::string(command.help.substr(command.help.find(kExamples) + kExamples.size()));
}

std::string overview() {
  std::string text = fmt::format("opbench {}.\n\nUsage: opbench COMMAND [OPTIONS]\n\n", kPurpose);
  for (const Command& command : all_commands())
    text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  return text + fmt::format(
                    "\nExit status: {}.\n`opbench COMMAND --help` shows a command's options.\n\n"
                    "Example: opbench run --program build/my_bench\n",
                    kExitStatuses);
}

std::string help_of(const Command& command) {
  std::ostringstream options;
  options << options_of(command);
  std::string list = options.str();
  list.erase(0, list.find_first_not_of('\n'));
  if (list.starts_with(' ')) list.insert(0, "Options:\n");
  // Most people need only the first paragraph and an example, so the others come last.
  const std::string description = description_of(command);
  const std::size_t end = std::min(description.find("\n\n"), description.size());
  const std::string details = trim(description.substr(end));
  return fmt::format("opbench {}: {}\n\nUsage: {} [OPTIONS]\n\n{}\n\n{}{}\n{}{}", command.name,
                     command.summary, usage_of(command), description.substr(0, end), kExamples,
                     examples_of(command), list, details.empty() ? "" : '\n' + details + '\n');
}

}  // namespace opbench::harness
