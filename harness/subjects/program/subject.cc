#include "harness/subjects/program/subject.h"

#include <unistd.h>

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/process/copies.h"
#include "harness/process/cpus.h"
#include "harness/subjects/artifact.h"
#include "harness/subjects/program/listing.h"
#include "harness/subjects/program/process.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

std::string objection_to(const fs::path& file, const ElfFile& elf) {
  if (!exists(file)) return "there is no such file";
  if (is_directory(file)) return "it is a folder";
  if (elf.kind == ElfFile::Kind::kSharedObject)
    return "it is a shared library; an operator library goes with --lib";
  if (elf.kind != ElfFile::Kind::kExecutable)
    return "it is no executable; name the program itself, since a script that starts it cannot be "
           "archived";
  if (elf.architecture != ElfFile("/proc/self/exe").architecture)
    return "it is for another architecture, " + elf.architecture;
  return "";
}

// Google Benchmark takes defaults from these, which would change what it runs or reports.
Values variables_of_flags() {
  return {"BENCHMARK_DISPLAY_AGGREGATES_ONLY", "BENCHMARK_DRY_RUN", "BENCHMARK_FILTER",
          "BENCHMARK_LIST_TESTS", "BENCHMARK_REPORT_AGGREGATES_ONLY"};
}

std::vector<Case> in_every_metric(const Benchmark& benchmark) {
  std::vector<Case> cases;
  for (const std::string& metric : split(find_axis("metric")->help, ","))
    cases.push_back(results::with_metric({benchmark.case_name}, metric));
  return cases;
}

class ProgramSubject : public Subject {
 public:
  ProgramSubject(const BuildFile& file, const ProcessOptions& options, const SubjectOptions& stated)
      : program_{{fs::absolute(file.path), file.libraries},
                 options.directory.empty() ? file.path : fs::absolute(file.path).string(),
                 stated.arguments,
                 {},
                 {},
                 variables_of_flags()},
        audits_(stated.omp_audit) {
    const ElfFile elf(file.path);
    if (const std::string objection = objection_to(file.path, elf); !objection.empty())
      throw Failure(objection);
    program_.is_static = elf.interpreter.empty();
    program_.file.origin =
        fs::weakly_canonical(fs::absolute(file.origin.empty() ? file.path : file.origin));
    // A program runs where it lies to find its shared libraries, unless it is archived or may not
    // run there.
    Executable first = program_;
    first.options = options;
    Copies copies;
    if (!file.origin.empty() || access(file.path.c_str(), X_OK) != 0)
      first.file.path = copies.of_program({file.path, {}, program_.file.origin}).path;
    listing_ = list_benchmarks(first);
    if (listing_.benchmarks.empty()) throw Failure("it lists no benchmark");

    artifact = artifact_of(file, listing_.loaded, {fs::path(file.path).filename(), ""}, stated);
    artifact.file.origin = program_.file.origin;
    artifact.max_threads = default_team();
    artifact.kind = "a program";
    artifact.runs_apart = true;
    program_.folders = {fs::canonical(file.path).parent_path()};
    for (const Dependency& library : artifact.dependencies) {
      for (const char* runtime : {"libgomp", "libomp", "libiomp"}) {
        if (library.name.starts_with(runtime)) artifact.build.openmp_runtime = library.name;
      }
      const std::string folder = fs::path(library.path).parent_path();
      if (!results::is_of_the_system(library.path) && !contains(program_.folders, folder))
        program_.folders.push_back(folder);
    }
  }

  std::vector<Group> list(const Target& target, const Subject* other) const override {
    if (target.selectors.has_parameters()) {
      throw InputError(fmt::format(
          "{} is a program, whose cases have no axes; select them with --filter", program_.called));
    }
    std::vector<Case> cases;
    for (const auto* subject : {this, dynamic_cast<const ProgramSubject*>(other)}) {
      if (subject == nullptr) continue;
      for (const Benchmark& benchmark : subject->listing_.benchmarks) {
        for (const Case& c : in_every_metric(benchmark)) {
          if (selects(target, c)) cases.push_back(c);
        }
      }
    }
    if (!cases.empty()) return groups_of(cases);
    throw InputError(fmt::format(
        "the filter matches no benchmark of {}; it is a whole name or a glob, like '{}*', and "
        "`opbench list --program` shows the names",
        program_.called, split(listing_.benchmarks[0].name, "/")[0]));
  }

  Case find(const std::string& name) const override {
    std::vector<std::string_view> names;
    for (const Benchmark& benchmark : listing_.benchmarks) {
      for (const Case& c : in_every_metric(benchmark)) {
        if (c.name == name) return c;
      }
      names.emplace_back(benchmark.case_name);
    }
    throw InputError("benchmark " + unknown(name, names, "`opbench list --program` shows them"));
  }

  bool has(const Case& known) const override {
    return listing_.find(results::with_metric(known, "time").name) != nullptr;
  }

  bool selects(const Target& target, const Case& known) const override {
    return known.params.empty() && selects_benchmark(target, known);
  }

  GpuReport find_gpu(const std::vector<Group>& /*groups*/) const override {
    return {.problem = "opbench cannot tell whether a program finds one"};
  }

  std::unique_ptr<Process> open(const BuildFile& file,
                                const ProcessOptions& options) const override {
    Executable program = program_;
    program.file = file;
    if (file.origin.empty()) program.file.origin = artifact.file.origin;
    program.options = in_directory(options);
    return open_program_process(program, audits_);
  }

  bool has_callers() const override { return true; }

  std::unique_ptr<Caller> open_caller(const BuildFile& file,
                                      const ProcessOptions& options) const override {
    Executable program = program_;
    program.file = file;
    program.options = in_directory(options);
    program.is_static = ElfFile(file.path).interpreter.empty();
    return open_program_caller(program);
  }

 private:
  Executable program_;
  bool audits_;
  Listing listing_;
};

}  // namespace

std::unique_ptr<Subject> open_program(const BuildFile& file, const ProcessOptions& options,
                                      const SubjectOptions& stated) {
  try {
    return std::make_unique<ProgramSubject>(file, options, stated);
  } catch (const Failure& fault) {
    if (fs::path(file.path).filename().string().starts_with("python"))
      throw InputError(file.path + " is an interpreter; name its script with --program");
    throw InputError(
        fmt::format("{} is not a usable Google Benchmark program: {}", file.path, fault.what()));
  }
}

bool selects_benchmark(const Target& target, const Case& known) {
  const std::vector<Selection>& blocks = target.suite.blocks;
  const Selection& selectors = target.selectors;
  const auto has_metric = [&](const Selection& selection) {
    return contains(selection.values("metric"), metric_of(known.params));
  };
  const auto takes_it = [&](const Selection& block) {
    return block.passes(known.name) && has_metric(selectors.has("metric") ? selectors : block);
  };
  return selectors.passes(known.name) &&
         (blocks.empty() ? !selectors.has("metric") || has_metric(selectors)
                         : std::ranges::any_of(blocks, takes_it));
}

}  // namespace opbench::harness
