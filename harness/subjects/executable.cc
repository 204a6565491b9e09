#include "harness/subjects/executable.h"

#include <unistd.h>

#include "harness/code/elf.h"
#include "harness/subjects/artifact.h"

namespace opbench::harness {

namespace fs = std::filesystem;

ExecutableSubject::ExecutableSubject(const BuildFile& file, const ProcessOptions& options,
                                     const SubjectOptions& stated)
    : program_{{fs::absolute(file.path), file.libraries},
               options.directory.empty() ? file.path : fs::absolute(file.path).string(),
               stated.arguments,
               {},
               options},
      given_(file) {
  if (!fs::exists(file.path)) throw Failure("there is no such file");
  if (fs::is_directory(file.path)) throw Failure("it is a folder");
  stated_options = stated;
  program_.is_static = ElfFile(file.path).interpreter.empty();
  if (!file.origin.empty()) program_.called = fs::absolute(file.origin);
  program_.file.origin =
      fs::weakly_canonical(fs::absolute(file.origin.empty() ? file.path : file.origin));
}

void ExecutableSubject::require_machine_code() const {
  const ElfFile elf(given_.path);
  if (elf.kind == ElfFile::Kind::kSharedObject)
    throw Failure("it is a shared library; an operator library goes with --lib");
  if (elf.kind != ElfFile::Kind::kExecutable) {
    throw Failure(
        "it is no executable; name the program itself, or time a whole script with --as command");
  }
  if (elf.architecture != ElfFile("/proc/self/exe").architecture)
    throw Failure("it is for another architecture, " + elf.architecture);
}

Executable ExecutableSubject::first_start(Copies& copies) const {
  Executable first = program_;
  if (!given_.origin.empty() || access(given_.path.c_str(), X_OK) != 0)
    first.file.path = copies.of_program({given_.path, {}, program_.file.origin}).path;
  return first;
}

void ExecutableSubject::describe(const std::string& kind, const std::vector<Dependency>& loaded) {
  artifact = artifact_of(given_, loaded, {fs::path(given_.path).filename(), ""}, stated_options);
  artifact.file.origin = program_.file.origin;
  artifact.max_threads = default_team();
  artifact.kind = kind;
  artifact.runs_apart = true;
  program_.folders = {fs::canonical(given_.path).parent_path()};
  for (const Dependency& library : artifact.dependencies) {
    for (const char* runtime : {"libgomp", "libomp", "libiomp"}) {
      if (library.name.starts_with(runtime)) artifact.build.openmp_runtime = library.name;
    }
    const std::string folder = fs::path(library.path).parent_path();
    if (!results::is_of_the_system(library.path) && !contains(program_.folders, folder))
      program_.folders.push_back(folder);
  }
}

Executable ExecutableSubject::executable_of(const BuildFile& file,
                                            const ProcessOptions& options) const {
  Executable program = program_;
  program.file = file;
  if (file.origin.empty()) program.file.origin = artifact.file.origin;
  program.options = in_directory(options);
  program.is_static = ElfFile(file.path).interpreter.empty();
  return program;
}

Executable copy_of(const Executable& program, BuildFile file, Copies& copies) {
  if (file.origin.empty()) file.origin = program.file.origin;
  Executable copy = program;
  if (!file.called.empty()) copy.called = file.called;
  copy.file = copies.of_program(file);
  copy.is_static = ElfFile(file.path).interpreter.empty();
  return copy;
}

}  // namespace opbench::harness
