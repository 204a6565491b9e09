#include "harness/project/project.h"

#include <array>
#include <set>

#include <fmt/format.h>

#include "harness/cases/toml_file.h"
#include "harness/subjects/kind.h"
#include "harness/system/text_file.h"

namespace opbench::harness {
namespace {

constexpr auto kSubjectKeys =
    std::to_array<std::string_view>({"name", "program", "lib", "as", "args", "directory", "python",
                                     "with", "suite", "build", "prepare", "input"});

std::string text_of(const toml::node& node) {
  if (!node.is_string()) throw InputError("give text in quotes");
  if (trim(node.as_string()->get()).empty()) throw InputError("it is blank");
  return node.as_string()->get();
}

Values words_of(const toml::node& node) {
  if (!node.is_array()) throw InputError(R"(give a list of words, like ["--size", "8"])");
  Values words;
  for (const toml::node& item : *node.as_array()) {
    if (!item.is_string() && !item.is_integer()) throw InputError("put each word in quotes");
    words.push_back(item.is_string() ? item.as_string()->get()
                                     : std::to_string(item.as_integer()->get()));
  }
  return words;
}

void read_subject_key(ProjectSubject& subject, std::string_view key, const toml::node& node) {
  SubjectOptions& options = subject.options;
  if (key == "program" || key == "lib") {
    if (!options.option.empty()) throw InputError("give program or lib, not both");
    options.option = key;
    subject.file = text_of(node);
  }
  if (key == "name") options.name = trim(text_of(node));
  if (key == "args") options.arguments = words_of(node);
  if (key == "directory") options.directory = text_of(node);
  if (key == "python") options.python = text_of(node);
  if (key == "with") options.with = node.is_array() ? words_of(node) : Values{text_of(node)};
  if (key == "suite") subject.suite = text_of(node);
  if (key == "build") options.build = text_of(node);
  if (key == "as") options.kind = parse_kind(text_of(node));
  if (key == "prepare") options.prepare = text_of(node);
  if (key == "input") options.input = text_of(node);
}

ProjectSubject read_subject(const toml::table& block, const std::string& name) {
  ProjectSubject subject{{}, {.is_of_project = true}};
  std::set<std::string_view> seen;
  for (const auto& entry : block) {
    const std::string place = place_of(entry.second, name);
    const std::string_view key =
        at(place + ": key", [&] { return kSubjectKeys[choose(entry.first.str(), kSubjectKeys)]; });
    at(fmt::format("{}: {}", place, key), [&] {
      if (!seen.insert(key).second) throw InputError("it is given twice");
      read_subject_key(subject, key, entry.second);
    });
  }
  if (subject.file.empty())
    throw InputError(place_of(block, name) + R"(: name its file, like program = "build/my_bench")");
  if (subject.options.option == "lib" && !subject.options.arguments.empty())
    throw InputError(place_of(block, name) + ": only a program takes args");
  if (subject.options.name.empty()) subject.options.name = name_of_path(subject.file);
  // A file that the build has yet to make is not one of PATH's.
  if (subject.options.kind == "command" && subject.options.build.empty())
    subject.file = find_command(subject.file);
  return subject;
}

}  // namespace

// Outside a checkout, a file further up may be anybody's, and its build commands would run.
std::filesystem::path find_project() {
  std::filesystem::path found;
  const std::filesystem::path start = std::filesystem::current_path();
  for (std::filesystem::path folder = start; folder.has_relative_path();
       folder = folder.parent_path()) {
    std::error_code hidden;
    if (found.empty() && std::filesystem::exists(folder / kProjectFile, hidden)) found = folder;
    if (found == start || std::filesystem::exists(folder / ".git", hidden)) return found;
  }
  return {};
}

std::vector<ProjectSubject> parse_project(std::string_view text, const std::string& name) {
  std::vector<ProjectSubject> subjects;
  std::set<std::string> names;
  const toml::table table = parse_toml(text, name);
  for (const auto& [key, node] : table) {
    if (lower(key.str()) != "subject" || !node.is_array_of_tables()) {
      throw InputError(
          fmt::format("{}: \"{}\" has no place here; begin each block with [[subject]]",
                      place_of(node, name), key.str()));
    }
    for (const toml::node& block : *node.as_array()) {
      const std::string& own =
          subjects.emplace_back(read_subject(*block.as_table(), name)).options.name;
      if (!names.insert(own).second) {
        throw InputError(
            fmt::format("{}: another subject is called \"{}\" too; each needs its own name",
                        place_of(block, name), own));
      }
    }
  }
  if (subjects.empty())
    throw InputError(name + " has no [[subject]]; delete it, and run `opbench init`");
  return subjects;
}

std::vector<ProjectSubject> read_project(const std::filesystem::path& root) {
  const std::filesystem::path file = std::filesystem::proximate(root / kProjectFile);
  return parse_project(read_text(file), file);
}

}  // namespace opbench::harness
