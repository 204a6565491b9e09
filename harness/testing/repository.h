#pragma once

#include "harness/testing/program.h"

namespace opbench::harness {

// This fixture has a git repository, whose path holds a space.
class Repository : public Program {
 protected:
  void SetUp() override {
    folder.write("config",
                 "[user]\nname=t\nemail=t@example.org\n[protocol \"file\"]\nallow=always\n");
    ASSERT_EQ(shell("mkdir tmp && git init -q 'my repo'").status, 0);
  }

  void write(const std::string& name, const std::string& text) const {
    folder.write("my repo/" + name, text);
  }

  // Runs a shell line in the repository. In it, $TOP is the folder around that, and `commit`
  // commits everything. `against REV FILE` compares two builds of the counted library, of which the
  // second version allocates more.
  Ending inside(const std::string& line) const {
    return shell(R"sh(
export TOP="$PWD" BUILD TMPDIR="$PWD/tmp" GIT_CONFIG_GLOBAL="$PWD/config"
PATH=$PATH:$(dirname ')sh" OPBENCH_CMAKE R"sh(')
commit() { git add -A && git commit -qm "${1:-Change}"; }
against() { opbench compare git:"$@" --op allocate --shape 8 --metric allocations --db "$TOP/db"; }
cd 'my repo'
)sh" + line);
  }
};

}  // namespace opbench::harness
