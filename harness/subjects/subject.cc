#include "harness/subjects/subject.h"

#include <fmt/format.h>

#include "harness/subjects/library/subject.h"
#include "harness/subjects/program/subject.h"
#include "harness/system/elf.h"

namespace opbench::harness {

std::unique_ptr<Subject> open_subject(const BuildFile& file, const ProcessOptions& options,
                                      const SubjectOptions& stated) {
  const bool is_executable = read_elf(file.path).kind == ElfFile::Kind::kExecutable;
  if (is_executable && stated.option == "lib") {
    throw InputError(fmt::format(
        "{} is not a usable operator library: it is a program, which --program takes", file.path));
  }
  return is_executable || stated.option == "program" ? open_program(file, options, stated)
                                                     : open_library(file, options, stated);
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
