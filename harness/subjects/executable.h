#pragma once

#include "harness/process/copies.h"
#include "harness/subjects/named.h"

namespace opbench::harness {

// This subject is a program, which runs from copies, and is called as its original was.
class ExecutableSubject : public NamedSubject {
 protected:
  // Throws Failure if there is no such file.
  ExecutableSubject(const BuildFile& file, const ProcessOptions& options,
                    const SubjectOptions& stated);

  // Throws Failure unless the file is a program for this machine.
  void require_machine_code() const;

  // Returns how to start it for a first look. It runs where it lies to find its shared libraries,
  // unless it is archived or may not run there.
  Executable first_start(Copies& copies) const;

  // Describes the build, which was seen to load these.
  void describe(const std::string& kind, const std::vector<Dependency>& loaded);

  // Returns how to start this build or another, once its file has been copied.
  Executable executable_of(const BuildFile& file, const ProcessOptions& options) const;

  Executable program_;

 private:
  BuildFile given_;
};

// Returns the program with another build in its place, which runs from its own copies.
Executable copy_of(const Executable& program, BuildFile file, Copies& copies);

}  // namespace opbench::harness
