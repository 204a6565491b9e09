#include "harness/cli/options.h"

#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>

#include <fmt/format.h>

#include "harness/cases/quantities.h"
#include "harness/cli/output.h"
#include "harness/cli/terminal.h"
#include "harness/process/subprocess.h"
#include "harness/project/project.h"
#include "harness/run/attempt.h"
#include "harness/subjects/kind.h"
#include "harness/system/git.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"
#include "results/gate/check.h"
#include "results/store/ancestry.h"

namespace opbench::harness {
namespace {

constexpr const char* kDefaultDatabase = "opbench.db";

template <class T, class Parse>
T parse_option(const Arguments& arguments, const std::string& option, T fallback,
               const Parse& parse) {
  const auto text = arguments.last(option);
  return text ? at("--" + option, [&] { return static_cast<T>(parse(*text)); })
              : std::move(fallback);
}

Split split_of(const Arguments& arguments) {
  const results::Shard shard = parse_option(arguments, "shard", results::Shard(), parse_shard);
  return {
      shard, parse_option(arguments, "gpu-shards", 0, [&](const std::string& text) {
        const int count = parse_number<int>(trim(text)).value_or(-1);
        if (count < 0 || count >= std::max(shard.count, 1))
          throw InputError(fmt::format("\"{}\" is not a number below the N of --shard K/N", text));
        return count;
      })};
}

// A project has one database, whichever of its folders a command runs in.
std::filesystem::path default_database() {
  const std::filesystem::path root = find_project();
  return root.empty() || std::filesystem::exists(kDefaultDatabase)
             ? kDefaultDatabase
             : (proximate(root) / kDefaultDatabase).lexically_normal();
}

std::string file_name(const std::string& text) {
  if (text.empty()) throw InputError("the file name is empty");
  return text;
}

}  // namespace

void declare_common(Options& options) {
  Options group("Common options", kHelpColumns);
  group.add_options()("program", value("PATH"),
                      "a program, script or folder of benchmarks; words after -- go to it");
  group.add_options()("lib", value("FILE"), "an operator library (default: the built-in one)");
  group.add_options()(
      "as", value("KIND"),
      "command, or what is recognised without it: google-benchmark, catch2, script, "
      "pytest or asv");
  group.add_options()("python", value("EXE"), "the script's interpreter (default: python3)");
  group.add_options()("directory", value("FOLDER"), "the subject's working directory");
  group.add_options()(
      "name", value("NAME"),
      "the key to its baselines (default: a program's file name), or a subject of opbench.toml");
  group.add_options()("db", value("FILE"), "the database (default: $OPBENCH_DB, else opbench.db)");
  group.add_options()("format", value("FORMAT"), "table (default), json, csv or markdown");
  group.add_options()("help,h", "show this help");
  options.add(group);
}

std::filesystem::path database_of(const Arguments& arguments) {
  const char* variable = std::getenv("OPBENCH_DB");
  const std::string fallback =
      variable != nullptr && *variable != '\0' ? variable : default_database().string();
  const std::filesystem::path file = parse_option(arguments, "db", fallback, file_name);
  // A finding's command names CI's database, whose folder a desk may lack.
  const bool has_commit =
      arguments.has("baseline") ||
      (!arguments.operands.empty() && arguments.operands[0].starts_with(kCommitPrefix));
  const bool is_elsewhere = has_commit && !exists(absolute(file).parent_path());
  return is_elsewhere ? default_database() : file;
}

std::filesystem::path subject_of(const Arguments& arguments) {
  const std::filesystem::path file =
      parse_option(arguments, subject_options_of(arguments).option, builtin_library(), file_name);
  if (subject_options_of(arguments).kind == "command") return find_command(file);
  if (arguments.has("lib") && file == "builtin" && !exists(file)) return builtin_library();
  const std::filesystem::path shipped = suites_folder() / (lower(file.string()) + "_suite.py");
  return arguments.has("program") && !is_regular_file(file) && exists(shipped) ? shipped : file;
}

std::filesystem::path library_of(const Arguments& arguments) {
  if (arguments.has("program")) {
    throw InputError(
        "--program: this command works on operators, which only a library has; `opbench run` "
        "measures a program");
  }
  return subject_of(arguments);
}

SubjectOptions subject_options_of(const Arguments& arguments) {
  if (arguments.all("lib").size() + arguments.all("program").size() > 1)
    throw InputError("give one --lib or --program; only `run`, `list` and rivals take several");
  return {arguments.has("program") ? "program"
          : arguments.has("lib")   ? "lib"
                                   : "",
          arguments.has("name") ? arguments.required("name", "it must not be blank") : "",
          arguments.all("with"),
          arguments.passed_on,
          arguments.has("omp-audit"),
          parse_option(arguments, "python", std::string(), file_name),
          parse_option(arguments, "directory", std::string(), file_name),
          arguments.last("build").value_or(""),
          false,
          parse_option(arguments, "as", std::string(), parse_kind),
          arguments.last("prepare").value_or(""),
          parse_option(arguments, "input", std::string(), file_name)};
}

std::string library_name_of(const Arguments& arguments) {
  const SubjectOptions options = subject_options_of(arguments);
  if (options.option.empty() && options.name.empty()) return "";
  return name_of_subject(subject_of(arguments), options);
}

Format format_of(const Arguments& arguments) {
  return parse_option(arguments, "format", Format::kTable,
                      [](const std::string& text) { return choose(text, results::kFormatNames); });
}

void declare_selectors(Options& options) {
  options.add_options()("filter", value("GLOB"),
                        "only the cases whose names match; it may be repeated");
  Options group("Tensor selectors (comma lists; each replaces that axis of the suite)",
                kHelpColumns);
  for (const Axis& axis : all_axes())
    group.add_options()(axis.key.c_str(), value("LIST"), axis.help.c_str());
  group.add_options()("set", value("NAME=LIST"),
                      "a dimension or an attribute of the operators that have it");
  options.add(group);
}

Selection selectors_of(const Arguments& arguments) {
  Selection selectors;
  for (const Axis& axis : all_axes()) {
    if (arguments.has(axis.key))
      at("--" + axis.key, [&] { selectors.set_axis(axis.key, arguments.all(axis.key)); });
  }
  if (arguments.has("filter"))
    at("--filter", [&] { selectors.set_filter(arguments.all("filter")); });
  std::map<std::string, Values> attributes;
  for (const std::string& setting : arguments.all("set")) {
    const std::vector<std::string> sides = split(setting, "=");
    if (sides.size() != 2) {
      throw InputError(fmt::format("--set: \"{}\" is not NAME=VALUES, like scalar=2", setting));
    }
    attributes[sides[0]].push_back(sides[1]);
  }
  for (const auto& entry : attributes) {
    at("--set " + entry.first, [&] { selectors.set_attribute(entry.first, entry.second); });
  }
  return selectors;
}

Suite suite_of(const Arguments& arguments, std::size_t operand, const std::string& fallback) {
  const bool is_given = operand < arguments.operands.size();
  Suite suite = load_suite(is_given ? arguments.operands[operand] : fallback, suites_folder());
  suite.is_default = !is_given;
  return suite;
}

void declare_split(Options& options) {
  options.add_options()("shard", value("K/N"), "only part K of N, split by expected cost");
  options.add_options()("gpu-shards", value("G"),
                        "the last G shards take the GPU cases, and no others");
}

Target target_of(const Arguments& arguments, const Suite& suite) {
  return {subject_of(arguments), suite, selectors_of(arguments), split_of(arguments),
          subject_options_of(arguments)};
}

void declare_with(Options& options) {
  options.add_options()("with", value("FILE|PACKAGE"),
                        "data to archive, and to give the baseline as it was: a file, folder or "
                        "package; it may be repeated");
  options.add_options()("prepare", value("CMD"),
                        "a shell command to run, untimed, before a command");
  options.add_options()("input", value("FILE"), "a command's standard input");
}

void declare_require_gpu(Options& options) {
  options.add_options()("require-gpu", "exit with 3 if there is no GPU to use");
}

void declare_timing(Options& options) {
  options.add_options()("threshold", value("PERCENT"),
                        "the least change that counts (default: 3%)");
  options.add_options()("timeout", value("TIME"),
                        "fail a case that stalls this long (default: 60s)");
}

results::Limits limits_of(const Arguments& arguments, const Suite& suite) {
  const results::Limits defaults;
  return {parse_option(arguments, "threshold", suite.threshold.value_or(defaults.threshold),
                       parse_threshold),
          parse_option(arguments, "omp-tolerance", defaults.omp_tolerance, parse_tolerance)};
}

ProcessOptions workers_of(const Arguments& arguments) {
  ProcessOptions options;
  options.timeout_seconds =
      parse_option(arguments, "timeout", options.timeout_seconds, parse_seconds);
  return options;
}

void declare_audit(Options& options) {
  options.add_options()("omp-audit", "judge each OpenMP region, by forcing it the other way");
}

void declare_run(Options& options) {
  options.add_options()("label", value("TEXT"), "a name for this run");
  declare_timing(options);
  declare_report(options);
  Options group("Measuring", kHelpColumns);
  declare_audit(group);
  group.add_options()("omp-tolerance", value("RATIO"),
                      "the greatest regret that passes (default: 1.25)");
  group.add_options()("changed", "time the cases whose machine code changed, and sample the rest");
  group.add_options()("jobs", value("N"),
                      "how many small, serial kernels may run at once (default: one for each core, "
                      "up to 16)");
  declare_with(group);
  declare_trust(group);
  group.add_options()("build", value("CMD"),
                      "how to build a commit (default: as CMake built the subject)");
  declare_require_gpu(group);
  options.add(group);
  declare_strictness(options);
}

RunRequest request_of(const Arguments& arguments, const Target& target, ProgressDisplay& display) {
  const auto parse_jobs = [](const std::string& text) {
    return static_cast<int>(
        std::min<std::int64_t>(parse_positive(text, "a number of jobs"), INT_MAX));
  };
  return {
      .target = target,
      .database = database_of(arguments),
      .label = arguments.last("label").value_or(""),
      .schedule = {limits_of(arguments, target.suite), workers_of(arguments),
                   [&display](const Progress& progress) { display.show(progress); },
                   parse_option(arguments, "budget", HUGE_VAL, parse_seconds),
                   cpus_for_jobs(parse_option(arguments, "jobs", 0, parse_jobs))},
      .trust_archive = arguments.has("trust-archive"),
      .require_gpu = arguments.has("require-gpu"),
      .say = [&display](const std::string& text) { display.say(text); },
      .strictness = strictness_of(arguments),
      .samples_unchanged = arguments.has("changed"),
      .is_database_default = !arguments.has("db") && database_of(arguments) == kDefaultDatabase};
}

void declare_strictness(Options& options) {
  Options group("Coverage", kHelpColumns);
  group.add_options()(
      "strict", "a run is BROKEN if a case is unchecked, or too many are inconclusive (default)");
  group.add_options()("no-strict", "only say so");
  group.add_options()("max-inconclusive", value("PERCENT"),
                      "how many are too many (default: over 20%)");
  options.add(group);
}

std::optional<results::Strictness> strictness_of(const Arguments& arguments) {
  if (arguments.has("no-strict")) {
    for (const std::string other : {"strict", "max-inconclusive"}) {
      if (arguments.has(other))
        throw InputError(fmt::format("give --no-strict or --{}, not both", other));
    }
    return std::nullopt;
  }
  return results::Strictness{parse_option(arguments, "max-inconclusive",
                                          results::Strictness().max_inconclusive, parse_share)};
}

void declare_trust(Options& options) {
  options.add_options()("trust-archive", "load builds that someone else archived; they are code");
}

RunRequest archive_request_of(const Arguments& arguments) {
  return {.target = {"", {}, {}, {}, {.arguments = arguments.passed_on}},
          .database = database_of(arguments),
          .label = "",
          .schedule = {.processes = workers_of(arguments)},
          .trust_archive = arguments.has("trust-archive"),
          .say = say};
}

void declare_explain(Options& options) {
  options.add_options()("explain", value("N"),
                        "diagnose the N worst slowdowns, and join those that share their causes");
}

std::size_t explained_of(const Arguments& arguments) {
  return parse_option(arguments, "explain", std::size_t{0}, [](const std::string& text) {
    return trim(text) == "0" ? 0 : parse_positive(text, "a number of findings");
  });
}

void declare_report(Options& options) {
  options.add_options()("all", "show every finding, case and table");
  declare_explain(options);
}

results::ReportOptions report_options_of(const Arguments& arguments) {
  explained_of(arguments);  // A bad number is refused before anything is measured.
  const std::string database = database_of(arguments);
  return {.format = format_of(arguments),
          .colour = terminal_of(STDOUT_FILENO).colour,
          .all = arguments.has("all"),
          .invocation = {arguments.program, database == default_database() ? "" : database,
                         arguments.has("trust-archive")}};
}

std::optional<std::int64_t> run_number_of(const Arguments& arguments) {
  if (arguments.operands.empty()) return std::nullopt;
  return parse_positive(arguments.operands[0], "a run's number");
}

void declare_stored_run(Options& options) {
  options.add_options()("label", value("TEXT"), "instead of RUN, the runs with this label");
  declare_strictness(options);
}

results::Run stored_run_of(const Arguments& arguments, Database& database) {
  const auto label = arguments.last("label");
  const auto strictness = strictness_of(arguments);
  if (label && label->empty()) throw InputError("--label: it is empty");
  if (arguments.operands.empty()) {
    const std::string library = library_name_of(arguments);
    if (!label) check_attempts(database, library);
    return read_gate(
        database, {label.value_or(""), library, strictness, viewpoint_on(read_commits(database))});
  }
  if (label) throw InputError("give a run's number or --label, not both");
  results::Run run = read_run(database, run_number_of(arguments));
  run.strictness = strictness;
  return run;
}

std::int64_t parse_positive(const std::string& text, const std::string& what) {
  const std::int64_t number = parse_number<std::int64_t>(trim(text)).value_or(0);
  if (number < 1)
    throw InputError(fmt::format("\"{}\" is not {}; use a whole number from 1 up", text, what));
  return number;
}

void declare_statement(Options& options) {
  options.add_options()("reason", value("TEXT"), "why; it is recorded, and reports show it");
  options.add_options()("by", value("NAME"),
                        "who says so (default: git's user.name, else your login)");
}

results::Statement statement_of(const Arguments& arguments) {
  results::Statement statement;
  statement.pattern = trim(arguments.operands[0]);
  statement.reason = arguments.required("reason", "say why, for whoever reads the report");
  const auto who =
      arguments.has("by") ? arguments.last("by") : output_of({"git", "config", "user.name"});
  statement.who = trim(who.value_or(""));
  if (statement.who.empty()) statement.who = this_account();
  statement.library = library_name_of(arguments);
  return statement;
}

}  // namespace opbench::harness
