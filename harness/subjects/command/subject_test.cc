#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

class CommandPrograms : public PythonPrograms {
 protected:
  void tool(const std::string& lines) const {
    write("tool", "#!/bin/sh\n" + lines + '\n');
    shell("chmod +x tool");
  }

  Ending gate(const std::string& options = "") const {
    return command("run --program tool --as command --format json " + options);
  }
};

TEST_F(CommandPrograms, EachRunGetsItsPreparationInputDirectoryAndArguments) {
  tool(R"(read word && [ "$word $1" = "in arg" ] && rm fresh)");
  write("lines", "in\n");
  shell("mkdir work");
  const std::string options = "--input lines --directory work --prepare 'touch fresh' -- arg";
  EXPECT_THAT(gate(options).by_case("verdict"), ElementsAre(Pair("tool", "new")));
  EXPECT_THAT(gate(options).by_case("verdict"), ElementsAre(Pair("tool", "same")));
  const Ending unprepared = gate("--input lines -- arg");
  EXPECT_EQ(unprepared.status, 3);
  EXPECT_THAT(unprepared.by_case("note")["tool"], HasSubstr("exited with status 1: rm: "));
  EXPECT_THAT(gate("--prepare false").by_case("note")["tool"], HasSubstr("its preparation failed"));
}

TEST_F(CommandPrograms, ASlowdownInAChildScriptIsFoundAndExplained) {
  tool("exec " OPBENCH_PYTHON " -S work.py");
  const std::string work = "import time\ndef wait():\n    time.sleep({})\nwait()\n";
  write("work.py", fmt::format(fmt::runtime(work), 0));
  EXPECT_EQ(gate().status, 0);
  write("work.py", fmt::format(fmt::runtime(work), 0.06));
  EXPECT_EQ(gate().status, 1);
  EXPECT_STREQ(command("explain tool --format json").json()["function"].GetString(), "work.wait");
}

TEST_F(CommandPrograms, PeakMemoryIsThatOfTheCommandAlone) {
  tool("true");
  EXPECT_LT(gate("--metric peak_memory").json()["cases"][0]["value"].GetDouble(), 5e6);
  tool(OPBENCH_PYTHON " -S -c 'b\"x\" * 50_000_000'");
  const Ending ending = gate("--metric peak_memory");
  EXPECT_EQ(ending.status, 1);
  EXPECT_GT(ending.json()["cases"][0]["value"].GetDouble(), 50e6);
}

TEST_F(CommandPrograms, AProjectListsOneAndBisectFindsItsCommit) {
  write("opbench.toml", "[[subject]]\nprogram = 'tool'\nas = 'command'\nprepare = 'true'\n");
  const auto commit = [&](const std::string& lines, const std::string& message) {
    tool(lines);
    shell(
        "git init -q; git add tool opbench.toml; git -c user.name=a -c user.email=a@b commit -qm " +
        message);
  };
  commit("true", "first");
  commit("true; true", "second");
  commit(OPBENCH_PYTHON " -S -c 'b\"x\" * 50_000_000'", "heavy");
  EXPECT_EQ(command("run --baseline HEAD~ --metric peak_memory").status, 1);
  EXPECT_THAT(command("bisect tool/metric=peak_memory --good HEAD~2 --bad HEAD --build true "
                      "--program tool --as command")
                  .out,
              HasSubstr("heavy"));
}

TEST_F(CommandPrograms, BadInputIsNamed) {
  write("text", "");
  for (const auto& [words, message] : std::map<std::string, std::string>{
           {"text --as command", "it is not executable"},
           {"absent --as command", "there is no such file"},
           {"true --as comand", "did you mean command"},
           {"true --as command --input absent", "--input: there is no file"},
           {"true --as command --metric instructions", "a command has no metric instructions"},
           {"/bin/true --prepare true", "give --as command too"}}) {
    const Ending ending = command("run --program " + words);
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace opbench::harness
