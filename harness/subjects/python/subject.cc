#include "harness/subjects/python/subject.h"

#include <set>

#include <fmt/ranges.h>

#include "harness/subjects/python/artifact.h"
#include "harness/subjects/python/cases.h"
#include "harness/subjects/python/process.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// Links are kept, since a virtual environment is known by the place of its link to the interpreter.
std::string interpreter_named(const std::string& word) {
  const fs::path path = fs::absolute(word).lexically_normal();
  if (exists(path / "bin/python")) return path / "bin/python";
  return word.find('/') == std::string::npos ? word : path.string();
}

void check_names(const Script& script) {
  if (script.declarations.empty()) {
    throw Failure(
        "it declares no case; put @opbench.case on a function, outside of `if __name__ == "
        "\"__main__\"`");
  }
  std::set<std::string> names;
  for (const Case& c : script_cases(script, {})) {
    if (!names.insert(c.name).second)
      throw Failure(fmt::format("it declares {} twice; give one another name or op", c.name));
  }
}

void check_operators(const Values& patterns, const std::vector<Case>& declared) {
  std::vector<std::string_view> names;
  for (const Case& c : declared) {
    if (std::ranges::count(names, c.params["op"]) == 0) names.emplace_back(c.params["op"]);
  }
  for (const std::string& pattern : patterns) {
    const auto is_it = [&](std::string_view name) { return matches(pattern, std::string(name)); };
    if (std::ranges::none_of(names, is_it))
      throw InputError("--op: " + unknown(pattern, names, "`opbench list --program` shows them"));
  }
}

class ScriptSubject : public Subject {
 public:
  ScriptSubject(BuildFile file, const ProcessOptions& options, const SubjectOptions& stated)
      : options_(options) {
    if (!fs::is_regular_file(file.path)) throw Failure("there is no such file");
    stated_options = stated;  // Unpacking needs them already.
    file.path = fs::absolute(file.path);
    file.origin = fs::absolute(file.origin.empty() ? file.path : file.origin).lexically_normal();
    file.interpreter = interpreter_named(stated.python);
    const Wanted wanted = sort_wanted(stated.with, file.origin);
    if (file.libraries.empty()) {
      script_ = list_script(executable_for(file, wanted.packages, stated.arguments, options));
    } else {
      const UnpackedBuild& build = unpack(file);
      if (!build.problem.empty()) throw Failure(build.problem);
      script_ = build.script;
    }
    check_names(script_);
    artifact = script_artifact(file, script_, wanted.libraries);
    if (!stated.name.empty()) artifact.build.library = stated.name;
    for (const Dependency& library : script_.loaded) {
      const std::string folder = fs::path(library.path).lexically_normal().parent_path();
      if (library.name.starts_with("lib") && !library.is_of_the_system() &&
          !lies_in_any(library.path, script_.own) && !contains(folders_, folder))
        folders_.push_back(folder);
    }
  }

  std::vector<Group> list(const Target& target, const Subject* other) const override {
    const auto counts = [&](const Selection& block) {
      return block.overridden_by(target.selectors).values("metric") != Values{"time"};
    };
    if (counts({}) || std::ranges::any_of(target.suite.blocks, counts))
      throw InputError("a script's only metric is time; libraries and programs can be counted");
    std::vector<Case> cases;
    std::vector<Case> declared;
    for (const auto* subject : {this, dynamic_cast<const ScriptSubject*>(other)}) {
      if (subject == nullptr) continue;
      std::ranges::move(script_cases(subject->script_, target), std::back_inserter(cases));
      std::ranges::move(script_cases(subject->script_, {}), std::back_inserter(declared));
    }
    if (target.selectors.has("op")) check_operators(target.selectors.values("op"), declared);
    if (!cases.empty()) return groups_of(cases);
    throw InputError(
        fmt::format("the selection matches no case of {}; `opbench list --program` shows what it "
                    "declares, such "
                    "as {}",
                    artifact.build.library, declared.empty() ? "nothing" : declared[0].name));
  }

  Case find(const std::string& name) const override {
    std::vector<Case> cases = script_cases(script_, {});
    if (std::ranges::count(cases, name, &Case::name) == 0)
      cases = cases_of(at(name, [&] { return list({"", {}, parse_case_name(name)}, nullptr); }));
    const auto found = std::ranges::find(cases, name, &Case::name);
    if (found != cases.end() || cases.size() == 1) return cases.size() == 1 ? cases[0] : *found;
    throw InputError(fmt::format("\"{}\" names {} cases; give one", name, cases.size()));
  }

  bool has(const Case& known) const override { return request_for(script_, known).has_value(); }

  bool selects(const Target& target, const Case& known) const override {
    return selects_script_case(script_, target, known);
  }

  GpuReport find_gpu(const std::vector<Group>& groups) const override {
    return {.problem = has_gpu_cases(groups) ? "" : "the script has no case with device cuda"};
  }

  std::unique_ptr<Process> open(const ProcessOptions& options) const override {
    const auto unpacker = [this](const BuildFile& file) -> const UnpackedBuild& {
      return unpack(file);
    };
    return open_script_process(artifact.file, unpacker, stated_options.omp_audit, options);
  }

 private:
  // Unpacking and making bytecode take seconds, so all passes share a build's folder.
  const UnpackedBuild& unpack(BuildFile file) const {
    if (file.origin.empty()) file.origin = artifact.file.origin;
    if (file.interpreter.empty()) file.interpreter = artifact.file.interpreter;
    Values key{file.path, file.origin, file.interpreter};
    for (const Dependency& package : file.libraries) key.push_back(package.hash);
    std::ranges::sort(key);
    return builds_.try_emplace(key, file, stated_options.arguments, folders_, options_)
        .first->second;
  }

  ProcessOptions options_;
  Script script_;
  Values folders_;
  mutable std::map<Values, UnpackedBuild> builds_;
};

}  // namespace

std::unique_ptr<Subject> open_script(const BuildFile& file, const ProcessOptions& options,
                                     const SubjectOptions& stated) {
  try {
    return std::make_unique<ScriptSubject>(file, options, stated);
  } catch (const Failure& fault) {
    throw InputError(fmt::format("{} cannot be run by {}: {}",
                                 file.origin.empty() ? file.path : file.origin, stated.python,
                                 fault.what()));
  }
}

}  // namespace opbench::harness
