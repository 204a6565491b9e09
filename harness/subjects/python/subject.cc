#include "harness/subjects/python/subject.h"

#include <set>

#include <fmt/ranges.h>

#include "harness/subjects/named.h"
#include "harness/subjects/python/artifact.h"
#include "harness/subjects/python/cases.h"
#include "harness/subjects/python/process.h"

namespace opbench::harness {
namespace {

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
  std::set<std::string_view> distinct;
  for (const Case& c : declared) distinct.insert(c.params["op"]);
  const std::vector names(distinct.begin(), distinct.end());
  for (const std::string& pattern : patterns) {
    const auto is_it = [&](std::string_view name) { return matches(pattern, std::string(name)); };
    if (std::ranges::none_of(names, is_it))
      throw InputError("--op: " +
                       unknown(pattern, names, "`opbench list --program FILE` shows them"));
  }
}

// This has all that a script shares with another tool's suite: its builds and its processes.
template <class Base>
class PythonSubject : public Base {
 public:
  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    return open_script_process(file, unpacker(), stated_options.omp_audit, in_directory(options));
  }

  std::unique_ptr<Caller> open_caller(const BuildFile& file,
                                      const ProcessOptions& options) const override {
    return open_script_caller(file, unpacker(), in_directory(options));
  }

  std::optional<double> resident_bytes(const BuildFile& file, const Case& c,
                                       const ProcessOptions& options) const override {
    const UnpackedBuild& build = unpacker()(file, c, in_directory(options));
    const Declaration* declaration = declaration_of(build.script, c);
    if (declaration == nullptr || !declaration->is_resident) return std::nullopt;
    return resident_bytes_of(build, file, c, in_directory(options));
  }

  using Base::artifact;
  using Base::stated_options;

 protected:
  PythonSubject(BuildFile file, const ProcessOptions& options, const SubjectOptions& stated) {
    if (!std::filesystem::exists(file.path)) throw Failure("there is no such file");
    if (std::filesystem::is_directory(file.path) && !is_suite(stated))
      throw Failure("it is a folder");
    stated_options = stated;  // Unpacking needs them already.
    std::erase(this->metrics, "instructions");
    file.path = std::filesystem::absolute(file.path);
    file.origin = (std::filesystem::absolute(file.origin.empty() ? file.path : file.origin) / "")
                      .lexically_normal()
                      .parent_path();
    file.interpreter = interpreter_named(stated.python);
    const Wanted wanted = sort_wanted(stated.with, file.origin);
    // An archived folder must be unpacked, even if it imports no package.
    const bool is_in_place =
        file.libraries.empty() &&
        (!is_suite(stated) || (std::filesystem::exists(file.origin) &&
                               std::filesystem::equivalent(file.path, file.origin)));
    if (is_in_place) {
      script_ = list_script(executable_for(file, wanted.packages, stated, options));
    } else {
      artifact.file = file;
      const UnpackedBuild& build = listed(file, options);
      if (!build.problem().empty()) throw Failure(build.problem());
      script_ = build.script;
    }
    artifact = script_artifact(file, script_, wanted.libraries);
    if (is_in_place) today_ = artifact.file.libraries;
    if (!stated.name.empty()) artifact.build.library = stated.name;
  }

  using Base::in_directory;

  // Two versions of a benchmark do different work. So the baseline's packages run today's.
  Unpacker unpacker() const {
    return [this](BuildFile file, const Case& c, const ProcessOptions& options) -> UnpackedBuild& {
      const auto version_in = [&](const Script& script) {
        return script.named.empty() || declaration_of(script, c) == nullptr
                   ? std::nullopt
                   : std::optional(declaration_of(script, c)->version);
      };
      const auto theirs = version_in(listed(file, options).script);
      if (theirs && version_in(script_).value_or(*theirs) != theirs) file.path = artifact.file.path;
      return listed(file, options);
    };
  }

  Script script_;

 private:
  static Values key_of(const BuildFile& file) {
    Values key{file.path, file.origin, file.interpreter};
    for (const Dependency& package : file.libraries) key.push_back(package.hash);
    std::ranges::sort(key);
    return key;
  }

  // Unpacking and making bytecode take seconds, so all passes share a build's mirror.
  UnpackedBuild& listed(BuildFile file, const ProcessOptions& options) const {
    if (file.origin.empty()) file.origin = artifact.file.origin;
    if (file.interpreter.empty()) file.interpreter = artifact.file.interpreter;
    const Values key = key_of(file);
    // The other side of a comparison has packages of its own.
    const bool is_ours =
        file.origin == artifact.file.origin && file.interpreter == artifact.file.interpreter;
    UnpackedBuild& build =
        builds_
            .try_emplace(key, file, key != key_of(artifact.file),
                         is_ours ? today_ : std::vector<Dependency>(), stated_options)
            .first->second;
    build.list(file.redirections, options);
    return build;
  }

  std::vector<Dependency> today_;  // These are its packages, unless it came from an archive.
  mutable std::map<Values, UnpackedBuild> builds_;
};

class SuiteSubject : public PythonSubject<NamedSubject> {
 public:
  SuiteSubject(const BuildFile& file, const ProcessOptions& options, const SubjectOptions& stated)
      : PythonSubject(file, options, stated) {
    if (script_.declarations.empty()) throw Failure("it has no benchmark of " + stated.kind);
    for (const Declaration& one : script_.declarations) add_benchmark(one.name, one.is_resident);
    artifact.kind = "a suite of " + stated.kind;
  }
};

class ScriptSubject : public PythonSubject<Subject> {
 public:
  ScriptSubject(const BuildFile& file, const ProcessOptions& options, const SubjectOptions& stated)
      : PythonSubject(file, options, stated) {
    check_names(script_);
  }

  std::vector<Group> list(const Target& target, const Subject* other) const override {
    check_metrics(target);
    std::vector<Case> cases;
    std::vector<Case> declared;
    for (const auto* subject : {this, dynamic_cast<const ScriptSubject*>(other)}) {
      if (subject == nullptr) continue;
      std::ranges::move(script_cases(subject->script_, target), std::back_inserter(cases));
      std::ranges::move(script_cases(subject->script_, {}), std::back_inserter(declared));
    }
    if (target.selectors.has("op")) check_operators(target.selectors.values("op"), declared);
    if (!cases.empty()) return groups_of(cases);
    throw InputError(fmt::format(
        "the selection matches no case of {}; `opbench list --program FILE` shows what it "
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

  Verifier open_verifier(const ProcessOptions& options) const override {
    return open_script_verifier(artifact.file, unpacker(), in_directory(options));
  }

  bool has(const Case& known) const override { return request_for(script_, known).has_value(); }

  bool selects(const Target& target, const Case& known) const override {
    return selects_script_case(script_, target, known);
  }

  GpuReport find_gpu(const std::vector<Group>& groups) const override {
    return {.problem = has_gpu_cases(groups) ? "" : "the script has no case with device cuda"};
  }
};

}  // namespace

std::unique_ptr<Subject> open_python(const BuildFile& file, const ProcessOptions& options,
                                     const SubjectOptions& stated) {
  try {
    if (is_suite(stated)) return std::make_unique<SuiteSubject>(file, options, stated);
    return std::make_unique<ScriptSubject>(file, options, stated);
  } catch (const Failure& fault) {
    throw InputError(fmt::format("{} cannot be run by {}: {}",
                                 file.origin.empty() ? file.path : file.origin, stated.python,
                                 fault.what()));
  }
}

}  // namespace opbench::harness
