#include "harness/subjects/subject.h"

#include <fmt/format.h>

#include "harness/subjects/library/subject.h"
#include "harness/subjects/program/subject.h"
#include "harness/subjects/python/subject.h"
#include "harness/system/elf.h"

namespace opbench::harness {

bool may_be_subject(const std::filesystem::path& file) {
  return file.extension() == ".py" || !read_elf(file).architecture.empty();
}

std::unique_ptr<Subject> open_subject(const BuildFile& file, const ProcessOptions& options,
                                      SubjectOptions stated) {
  const ElfFile elf = read_elf(file.path);
  // An archived script has lost its suffix, but its run knows its interpreter.
  const bool is_script =
      elf.architecture.empty() && (file.path.ends_with(".py") || !stated.python.empty());
  if (is_script || elf.kind == ElfFile::Kind::kExecutable) {
    if (stated.option == "lib") {
      throw InputError(
          fmt::format("{} is not a usable operator library: it is a program, which --program takes",
                      file.path));
    }
    stated.option = "program";
  }
  if (!is_script && !stated.python.empty())
    throw InputError("--python runs a script, so name one with --program, like bench.py");
  if (is_script && stated.python.empty()) stated.python = results::kDefaultPython;
  const auto open = is_script                    ? open_script
                    : stated.option == "program" ? open_program
                                                 : open_library;
  std::unique_ptr<Subject> subject = open(file, options, stated);
  subject->stated_options = std::move(stated);
  return subject;
}

std::string name_of_subject(const std::filesystem::path& file, const SubjectOptions& stated) {
  if (!stated.name.empty()) return stated.name;
  if (stated.option == "program") return file.filename();
  return open_subject({file}, {}, stated)->artifact.build.library;
}

bool selects_without_subject(const Target& target, const Case& known) {
  return known.params.empty() ? selects_benchmark(target, known)
                              : selects_operator_case({}, target, known);
}

}  // namespace opbench::harness
