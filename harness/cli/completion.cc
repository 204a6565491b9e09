#include "harness/cli/completion.h"

#include <fmt/ranges.h>

#include "harness/cli/help.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/subjects/kind.h"
#include "harness/subjects/library/worker/worker.h"
#include "harness/system/install.h"
#include "results/cases/axes.h"

namespace opbench::harness {
namespace {

constexpr std::array<std::string_view, 3> kShells{"bash", "zsh", "fish"};
constexpr std::array<const char*, 3> kCompleters{
#include "completion.bash.inc"
    ,
#include "completion.zsh.inc"
    ,
#include "completion.fish.inc"
};

Values operators_for(const Values& words) {
  const auto option = std::ranges::find(words.begin(), words.end() - 1, "--lib");
  const Worker worker(
      {option + 1 < words.end() ? std::filesystem::path(option[1]) : builtin_library()}, {});
  Values names;
  for (const OperatorInfo& op : worker.description().operators) names.push_back(op.name);
  return names;
}

Values choices_after(const Values& words) {
  const std::vector<Command> commands = all_commands();
  Values choices;
  if (words.size() == 1) {
    for (const Command& command : commands)
      choices.push_back(fmt::format("{}\t{}", command.name, command.summary));
    return words[0].starts_with('-') ? Values{"--help", "--version"} : choices;
  }
  const auto command = std::ranges::find(commands, words[0], &Command::name);
  // What follows "--" is a program's own.
  if (command == commands.end() ||
      std::find(words.begin(), words.end() - 1, "--") != words.end() - 1)
    return {};
  const std::string& previous = words[words.size() - 2];
  if (words.back().starts_with('-')) {
    const Options options = options_of(*command);
    for (const auto& option : options.options())
      choices.push_back(fmt::format("--{}\t{}", option->long_name(), option->description()));
    return choices;
  }
  const bool is_operand = words.size() == 2;
  if (previous == "--op" || (is_operand && (previous == "sweep" || previous == "eval")))
    return operators_for(words);
  if (is_operand && command->operands == "[SUITE]") return suites_in(suites_folder());
  if (is_operand && previous == "completion") return {kShells.begin(), kShells.end()};
  if (previous == "--as") return {kKinds.begin(), kKinds.end()};
  if (previous == "--format") return {results::kFormatNames.begin(), results::kFormatNames.end()};
  const Axis* axis = previous.starts_with("--") ? results::find_axis(previous.substr(2)) : nullptr;
  if (axis == nullptr) return {};
  return axis->choices.empty() ? split(axis->fallback, ",")
                               : Values(axis->choices.begin(), axis->choices.end());
}

Status execute_completion(const Arguments& arguments) {
  print(kCompleters.at(arguments.operands.empty() ? 0 : at("SHELL", [&] {
    return choose(arguments.operands[0], kShells);
  })));
  return Status::kClean;
}

}  // namespace

// In a comma list, only the last item is completed.
std::string complete(const Values& words) {
  const std::size_t item = words.back().rfind(',') + 1;
  std::string lines;
  for (const std::string& choice : choices_after(words)) {
    if (!choice.empty() && choice.starts_with(words.back().substr(item)))
      lines += words.back().substr(0, item) + choice + '\n';
  }
  return lines;
}

Command completion_command() {
  return {
      {"completion", "[SHELL]", 0, 1, "print the script that completes opbench's words in a shell"},
      nullptr,
      execute_completion,
      R"text(
SHELL is bash (the default), zsh or fish. The script completes commands, options, suites, operators
and the values of axes. The .deb installs all three.

Examples:
  source <(opbench completion bash)
  source <(opbench completion zsh)
  opbench completion fish | source
)text"};
}

}  // namespace opbench::harness
