#include "harness/cli/targets.h"

#include "harness/cli/options.h"
#include "harness/project/project.h"
#include "harness/subjects/kind.h"
#include "harness/system/install.h"
#include "harness/system/working_folder.h"

namespace opbench::harness {
namespace {

// A report calls a case "SUBJECT: NAME", and such a filter is for that subject alone.
std::vector<Target> with_own_filters(std::vector<Target> targets, const Values& filters) {
  if (filters.empty()) return targets;
  Values prefixes;
  for (const Target& target : targets)
    prefixes.push_back(results::with_library(name_of_subject(target.subject, target.options), ""));
  std::vector<Target> kept;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    Values own;
    for (const std::string& filter : filters) {
      const auto begins_it = [&](const std::string& prefix) { return filter.starts_with(prefix); };
      if (begins_it(prefixes[i])) {
        own.push_back(filter.substr(prefixes[i].size()));
      } else if (std::ranges::none_of(prefixes, begins_it)) {
        own.push_back(filter);
      }
    }
    if (!own.empty()) kept.emplace_back(std::move(targets[i])).selectors.set_filter(own);
  }
  return kept;
}

}  // namespace

std::vector<Target> named_targets(const Arguments& arguments, const Suite& suite) {
  std::vector<Target> targets;
  for (const char* option : {"lib", "program"}) {
    for (const std::string& file : arguments.all(option)) {
      Arguments own = arguments;
      for (const char* other : {"lib", "program"}) own.options.erase(other);
      own.options.insert({option, {Values{file}, false}});
      // Of several subjects, only scripts have an interpreter.
      const bool is_alone = arguments.all("lib").size() + arguments.all("program").size() == 1;
      if (!is_alone && own.has("python") &&
          (own.has("lib") || !is_python_kind(kind_of(subject_of(own), subject_options_of(own)))))
        own.options.erase("python");
      targets.push_back(target_of(own, suite));
    }
  }
  if (targets.size() > 1 && arguments.has("name"))
    throw InputError("--name is for one subject; opbench.toml can name several");
  return targets.empty() ? std::vector{target_of(arguments, suite)} : targets;
}

std::filesystem::path project_of(const Arguments& arguments) {
  return arguments.has("program") || arguments.has("lib") ? "" : find_project();
}

std::vector<Target> targets_of(const Arguments& arguments) {
  const Suite suite = suite_of(arguments, 0, "quick");
  const std::filesystem::path root = project_of(arguments);
  if (root.empty())
    return with_own_filters(named_targets(arguments, suite), arguments.all("filter"));
  for (const std::string option :
       {"as", "python", "with", "directory", "build", "prepare", "input"}) {
    if (arguments.has(option))
      throw InputError("--" + option + " needs --program or --lib; opbench.toml has a key for it");
  }
  const Target stated = target_of(arguments, suite);
  const std::vector<ProjectSubject> subjects = read_project(root);
  const WorkingFolder inside(root);
  std::vector<Target> targets;
  std::vector<std::string_view> names;
  for (const ProjectSubject& subject : subjects) {
    names.emplace_back(subject.options.name);
    if (!stated.options.name.empty() && stated.options.name != subject.options.name) continue;
    Target& target = targets.emplace_back(stated);
    target.subject = subject.file;
    target.options = subject.options;
    target.options.omp_audit = stated.options.omp_audit;
    if (suite.is_default && !subject.suite.empty()) {
      target.suite = at(std::string(kProjectFile) + ", " + subject.options.name,
                        [&] { return load_suite(subject.suite, suites_folder()); });
    }
  }
  if (targets.empty()) throw InputError("--name: subject " + unknown(stated.options.name, names));
  return with_own_filters(std::move(targets), arguments.all("filter"));
}

}  // namespace opbench::harness
