#pragma once

#include "harness/testing/scripts.h"

namespace opbench::harness {

// This fixture is a git repository with scripts whose times are known.
class TeamPrograms : public PythonPrograms {
 protected:
  void SetUp() override {
    write("config", "[user]\nname=a team\nemail=t@example.org\n");
    write("clock", kScriptedClock);
    ASSERT_EQ(shell("mkdir tmp; git init -q -b main repo").status, 0);
  }

  // Runs a shell line in the repository. `bench FILE NAME=NS...` writes a script with those cases,
  // `commit [OPTION...]` commits the scripts, and `night [OPTION...]` prints a run's exit status.
  Ending team(const std::string& line) const {
    return shell(R"sh(
export TOP=$PWD TMPDIR=$PWD/tmp GIT_CONFIG_GLOBAL=$PWD/config PYTHONDONTWRITEBYTECODE=1
PATH=$(dirname ')sh" OPBENCH_PYTHON R"sh('):$PATH
bench() {
  file=$1; shift; cp "$TOP/clock" "$file"
  for one; do printf '@opbench.case()\ndef %s():\n    return lambda: spend(%s)\n' "${one%=*}" "${one#*=}"; done >>"$file"
}
commit() { git add -A -- ':!*.db*' && git commit -q --allow-empty -m Change "$@"; }
night() { opbench run $SUBJECT "$@" >"$TOP/said" 2>&1; printf '%s ' $?; }
ask() { opbench query --format csv "$1" | tail -n +2 | tr -d '\r' | xargs; }
cd repo
)sh" + line);
  }

  std::string said() const { return results::contents(folder / "said"); }
};

}  // namespace opbench::harness
