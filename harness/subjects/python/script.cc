#include "harness/subjects/python/script.h"

#include <fmt/ranges.h>

#include "harness/subjects/python/cases.h"
#include "harness/system/install.h"

namespace opbench::harness {
namespace {

// A large framework takes long to import, and longer while its bytecode is made.
constexpr double kTimeoutsToImport = 5;

// Every version of Python can read this. The working directory must not shadow a package.
constexpr const char* kBootstrap = R"python(
import sys
if sys.version_info < (3, 8):
    sys.exit("opbench needs Python 3.8 or later")
sys.path[:] = [sys.argv.pop(1)] + [folder for folder in sys.path if folder]
from opbench.{} import main
del sys.path[0]
main()
)python";

void add_value(Declaration& declaration, const Message& setting) {
  auto& axes = declaration.axes;
  if (axes.empty() || axes.back().first != setting.word) axes.emplace_back(setting.word, Values());
  Values values{setting.rest};
  try {
    if (setting.word == "shape") values = find_axis("shape")->parse(setting.rest);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch)
    // A shape that no tensor of ours can have, such as an empty one, stays as it is written.
  }
  axes.back().second.insert(axes.back().second.end(), values.begin(), values.end());
}

Child::Options for_interpreter(const Executable& executable, Child::Options options) {
  const double seconds = kTimeoutsToImport * executable.options.timeout_seconds;
  options.start_seconds = std::max(seconds, kStartSeconds);
  options.farewell = "end";
  return options;
}

}  // namespace

std::string interpreter_named(const std::string& word) {
  const std::filesystem::path path = std::filesystem::absolute(word).lexically_normal();
  if (exists(path / "bin/python")) return path / "bin/python";
  return word.find('/') == std::string::npos ? word : path.string();
}

Values words_to_run(const std::string& module) {
  return {"-c", fmt::format(kBootstrap, module), python_folder()};
}

Executable executable_for(const BuildFile& file, const Values& packages,
                          const SubjectOptions& stated, const ProcessOptions& options) {
  Values words = words_to_run("server");
  words.insert(words.end(), {is_suite(stated) ? stated.kind : "script", file.path, file.origin,
                             fmt::to_string(fmt::join(packages, "\n"))});
  words.insert(words.end(), stated.arguments.begin(), stated.arguments.end());
  return {.file = {file.interpreter},
          .called = file.interpreter,
          .arguments = words,
          .options = options,
          .may_be_wrapper = true};
}

// The interpreter may itself be redirected, so env starts it.
Executable redirected(Executable executable, const results::Redirections& redirections) {
  if (redirections.empty()) return executable;
  executable.arguments.insert(executable.arguments.begin(), executable.called);
  executable.file.path = executable.called = "/usr/bin/env";
  executable.file.redirections = redirections;
  return executable;
}

Script list_script(const Executable& executable) {
  const std::unique_ptr<Child> child = start_live(executable, for_interpreter(executable, {}));
  const Answer answer = converse(*child, "list");
  Script script{.modes = all_of(answer, "mode"),
                .team_variables = all_of(answer, "team-variable"),
                .packages = all_of(answer, "package"),
                .loaded = child->loaded()};
  for (const auto& [word, rest] : answer) {
    if (word == "case") script.declarations.push_back({rest});
    if (word == "key") script.declarations.back().key = rest;
    if (word == "named") {
      script.named.emplace(rest, script.declarations.size());
      script.declarations.push_back({rest});
    }
    if (word == "version") script.declarations.back().version = rest;
    if (word == "resident") script.declarations.back().is_resident = true;
    if (word == "counter")
      script.declarations.back().counters[divide(rest).rest] = std::stod(divide(rest).word);
    if (word == "python") script.python_version = rest;
    if (word == "axis") add_value(script.declarations.back(), divide(rest));
    if (word == "always-variable") script.always_variables[divide(rest).word] = divide(rest).rest;
    if (word == "interpreter") script.interpreter = rest;
    if (word == "standard") script.standard_library = rest;
    if (word == "process" && rest != std::to_string(child->id())) {
      throw Failure(
          "that starts the interpreter as another process; name the interpreter itself, which "
          "sys.executable shows");
    }
  }
  index_cases(script);
  return script;
}

// The first request makes the interpreter load the script.
std::unique_ptr<Child> start_script(const Executable& executable, const Child::Options& options) {
  std::unique_ptr<Child> child = start_live(executable, for_interpreter(executable, options));
  converse(*child, "load");
  child->note_started();
  return child;
}

}  // namespace opbench::harness
