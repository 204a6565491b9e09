#include <algorithm>
#include <csignal>
#include <cstdio>

#include <boost/program_options/errors.hpp>
#include <boost/program_options/parsers.hpp>
#include <fmt/format.h>

#include "harness/cli/completion.h"
#include "harness/cli/help.h"
#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/subjects/library/worker/messages.h"
#include "harness/system/interrupt.h"
#include "results/secrets.h"
#include "results/store/lock.h"

namespace opbench::harness {
namespace {

namespace po = boost::program_options;

[[noreturn]] void reject_option(const std::string& word, const Command& command,
                                const Options& options) {
  std::vector<std::string> names;
  for (const auto& option : options.options()) names.push_back("--" + option->long_name());
  throw InputError("option " + unknown(split(word, "=")[0],
                                       std::vector<std::string_view>(names.begin(), names.end()),
                                       fmt::format("see `opbench {} --help`", command.name)));
}

// After "--" come the operands that are still needed, and then a program's own arguments.
void pass_on(const Command& command, const std::vector<std::string>& words, Arguments& arguments) {
  const auto mark = std::ranges::find(words, "--");
  if (mark == words.end() || !(arguments.has("program") || command.name == "compare")) return;
  std::vector<std::string>& operands = arguments.operands;
  const auto spare = std::ssize(operands) - static_cast<std::ptrdiff_t>(command.min_operands);
  const auto first = operands.end() - std::clamp<std::ptrdiff_t>(spare, 0, words.end() - mark - 1);
  arguments.passed_on.assign(first, operands.end());
  operands.erase(first, operands.end());
}

Arguments parse(const Command& command, const Options& options,
                const std::vector<std::string>& words) {
  Arguments arguments;
  try {
    // An abbreviation that works today would break a script once a similar option is added.
    const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
    const po::parsed_options parsed =
        po::command_line_parser(words).options(options).style(style).run();
    arguments.operands = po::collect_unrecognized(parsed.options, po::include_positional);
    po::store(parsed, arguments.options);
    pass_on(command, words, arguments);
  } catch (const po::unknown_option& error) {
    reject_option(error.get_option_name(), command, options);
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
  return arguments;
}

void check_operands(const Command& command, const std::vector<std::string>& operands) {
  const std::string usage = usage_of(command);
  if (operands.size() > command.max_operands) {
    throw InputError(fmt::format("\"{}\" is one word too many for `{}`; lists are joined by commas",
                                 operands[command.max_operands], usage));
  }
  if (operands.size() < command.min_operands)
    throw InputError(fmt::format("too few words for `{}`", usage));
}

Status dispatch(const std::string& program, std::vector<std::string> words) {
  if (words.empty()) {
    std::fputs(overview().c_str(), stderr);
    return Status::kBadInput;
  }
  if (words[0] == "help" && words.size() > 1) words = {words[1], "--help"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help" || words[0] == "--version") {
    print(words[0] == "--version" ? "opbench " OPBENCH_VERSION "\n" : overview());
    return Status::kClean;
  }
  if (words[0] == kCompleteCommand && words.size() > 1) {
    print(complete({words.begin() + 1, words.end()}));
    return Status::kClean;
  }
  const std::vector<Command> commands = all_commands();
  std::vector<std::string_view> names(commands.size());
  std::ranges::transform(commands, names.begin(), &Command::name);
  const auto command = std::ranges::find(commands, words[0], &Command::name);
  if (command == commands.end()) throw InputError("command " + unknown(words[0], names));

  const Options options = options_of(*command);
  Arguments arguments = parse(*command, options, {words.begin() + 1, words.end()});
  arguments.program = program;
  if (arguments.has("help")) {
    print(help_of(*command));
    return Status::kClean;
  }
  check_operands(*command, arguments.operands);
  return command->run(arguments);
}

// SQLite does not always say why a write failed.
volatile std::sig_atomic_t has_met_file_limit = 0;

int fail(const std::string& message, Status status, const Values& words) {
  const char* limit =
      has_met_file_limit != 0 ? "; a limit on file size was reached, see `ulimit -f`" : "";
  // A script's traceback has several lines.
  for (const std::string& line :
       results::lines_in("opbench: " + results::Secrets(words).hide(message) + limit))
    say(line);
  return static_cast<int>(status);
}

}  // namespace
}  // namespace opbench::harness

int main(int argc, char** argv) {
  using namespace opbench::harness;
  // At a limit on file size, the write then fails with an error instead of killing the process.
  std::signal(SIGXFSZ, [](int /*signal*/) { has_met_file_limit = 1; });
  const Values words(argv + 1, argv + argc);
  try {
    if (words.size() == 1 && words[0] == kWorkerCommand) return serve();
    return static_cast<int>(dispatch(argv[0], words));
  } catch (const Interrupted& interrupted) {
    interrupted.resume();
  } catch (const opbench::results::Busy& busy) {
    return fail(
        fmt::format("{} by {}", busy.what(), opbench::results::WriterLock(busy.file).holder()),
        Status::kBroken, words);
  } catch (const InputError& error) {
    return fail(error.what(), Status::kBadInput, words);
  } catch (const std::exception& error) {
    return fail(error.what(), Status::kBroken, words);
  }
}
