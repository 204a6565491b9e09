#include <fstream>
#include <sstream>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "harness/cli/options.h"
#include "harness/cli/output.h"
#include "harness/project/discover.h"
#include "harness/project/own_files.h"
#include "harness/project/project.h"
#include "harness/system/interrupt.h"
#include "harness/system/text_file.h"
#include "results/report/units.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

std::string toml_line(const char* key, const std::string& text) {
  std::ostringstream line;
  line << key << " = " << toml::toml_formatter(toml::value(text), toml::format_flags::none) << '\n';
  return line.str();
}

bool lacks_build_command(const FoundSubject& subject) {
  return subject.build.empty() && subject.kind < FoundSubject::Kind::kScript;
}

std::string project_file_for(const std::vector<FoundSubject>& subjects) {
  std::string text =
      "# `opbench run` builds these subjects and gates them all. Paths are relative to this file.\n"
      "# A subject may also have args, directory, python, with and suite.\n";
  for (const FoundSubject& subject : subjects) {
    text +=
        "\n[[subject]]\n" + toml_line("name", subject.name) +
        toml_line(subject.kind == FoundSubject::Kind::kLibrary ? "lib" : "program", subject.file);
    if (!subject.build.empty()) text += toml_line("build", subject.build);
  }
  return text;
}

// Git reads this list as it reads .gitignore, but does not track it.
void exclude_from_git(const Checkout& checkout, const Values& patterns) {
  const fs::path file =
      checkout.root / run_git(checkout.root, {"rev-parse", "--git-path", "info/exclude"});
  const std::string old = text_of_file(file);
  std::string text = old.empty() || old.ends_with('\n') ? "" : "\n";
  for (const std::string& pattern : patterns) {
    if (!contains(results::lines_in(old), pattern)) text += pattern + '\n';
  }
  fs::create_directories(file.parent_path());
  if (!(std::ofstream(file, std::ios::app) << text << std::flush))
    throw std::system_error(errno, std::generic_category(), file);
}

// If it fails, it leaves no build folder of its own behind.
std::vector<FoundSubject> discover_or_refuse(const Checkout& checkout) {
  const DeferredInterrupts deferred;
  const fs::path folder = checkout.root / kOwnBuildFolder;
  const bool is_new = !exists(folder);
  try {
    std::vector<FoundSubject> subjects = discover_subjects(checkout, say);
    if (!subjects.empty()) return subjects;
    throw InputError(fmt::format(
        "{} has no Google Benchmark program, operator library, asv or pytest benchmarks, or script "
        "with @opbench.case. If CMake does not build yours, build them first",
        checkout.root.string()));
  } catch (...) {
    if (is_new) fs::remove_all(folder);
    throw;
  }
}

Status execute_init(const Arguments& arguments) {
  for (const char* option : {"db", "lib", "program", "as", "python", "name", "directory"}) {
    if (arguments.has(option))
      throw InputError(
          fmt::format("--{} has no part in init; edit the file that it writes", option));
  }
  const Format format = format_of(arguments);
  const Checkout checkout = Checkout::find();
  const fs::path file = checkout.root / kProjectFile;
  const std::string shown = file.lexically_proximate(fs::current_path());
  if (exists(symlink_status(file)))
    throw InputError(shown + " is there already; edit it, or remove it to start anew");

  const std::vector<FoundSubject> subjects = discover_or_refuse(checkout);
  exclude_from_git(checkout, {"opbench.db*", fmt::format("/{}/", kOwnBuildFolder)});
  save(file, project_file_for(subjects));
  Table table{{"name", "kind", "file"}, {}};
  for (const FoundSubject& subject : subjects) {
    constexpr std::array kWords{"program", "library", "script", "asv", "pytest"};
    table.rows.push_back({subject.name, std::string(kWords.at(static_cast<int>(subject.kind))),
                          subject.file.string()});
    if (lacks_build_command(subject))
      say(fmt::format("warning: add the command that builds {} to {}, as build = \"...\"",
                      subject.name, shown));
  }
  print(render(table, "subjects", format));
  if (format == Format::kTable) {
    print(fmt::format("\nWrote {}, with {}. Commit it.\nNext: opbench run\n", shown,
                      results::count_of(std::ssize(subjects), "subject")));
  }
  return Status::kClean;
}

}  // namespace

Command init_command() {
  return {{"init", "", 0, 0, "find a project's benchmarks, and list them in opbench.toml"},
          nullptr,
          execute_init,
          R"text(
It finds Google Benchmark programs, operator libraries, benchmarks of asv and of pytest, and scripts
that use @opbench.case. Those of submodules and of folders such as third_party are left out. Add
Catch2 programs and commands by hand. It builds nothing, runs no benchmark, and never replaces an
opbench.toml.

A CMake project is configured in build-opbench, as a release build. Options that add benchmarks are
turned on, and tests are turned off. If that finds nothing, the settings of your own build folder
are tried. With another build system, build the benchmarks first, and check the commands that it
writes. The database and build-opbench are added to .git/info/exclude.

Examples:
  opbench init && opbench run
)text"};
}

}  // namespace opbench::harness
