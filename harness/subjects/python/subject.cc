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
  ScriptSubject(BuildFile file, const ProcessOptions& options, const SubjectOptions& stated) {
    if (!fs::is_regular_file(file.path)) throw Failure("there is no such file");
    stated_options = stated;  // Unpacking needs them already.
    file.path = fs::absolute(file.path);
    file.origin = fs::absolute(file.origin.empty() ? file.path : file.origin).lexically_normal();
    file.interpreter = interpreter_named(stated.python);
    const Wanted wanted = sort_wanted(stated.with, file.origin);
    if (file.libraries.empty()) {
      script_ = list_script(executable_for(file, wanted.packages, stated.arguments, options));
    } else {
      artifact.file = file;
      UnpackedBuild& build = unpack(file);
      build.list({}, options);
      if (!build.problem().empty()) throw Failure(build.problem());
      script_ = build.script;
    }
    check_names(script_);
    artifact = script_artifact(file, script_, wanted.libraries);
    if (file.libraries.empty()) today_ = artifact.file.libraries;
    if (!stated.name.empty()) artifact.build.library = stated.name;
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

  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    const auto unpacker = [this](const BuildFile& build) -> UnpackedBuild& {
      return unpack(build);
    };
    return open_script_process(file, unpacker, stated_options.omp_audit, in_directory(options));
  }

 private:
  static Values key_of(const BuildFile& file) {
    Values key{file.path, file.origin, file.interpreter};
    for (const Dependency& package : file.libraries) key.push_back(package.hash);
    std::ranges::sort(key);
    return key;
  }

  // Unpacking and making bytecode take seconds, so all passes share a build's mirror.
  UnpackedBuild& unpack(BuildFile file) const {
    if (file.origin.empty()) file.origin = artifact.file.origin;
    if (file.interpreter.empty()) file.interpreter = artifact.file.interpreter;
    const Values key = key_of(file);
    // The other side of a comparison has packages of its own.
    const bool is_ours =
        file.origin == artifact.file.origin && file.interpreter == artifact.file.interpreter;
    return builds_
        .try_emplace(key, file, key != key_of(artifact.file),
                     is_ours ? today_ : std::vector<Dependency>(), stated_options.arguments)
        .first->second;
  }

  std::vector<Dependency> today_;  // These are its packages, unless it came from an archive.
  Script script_;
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
