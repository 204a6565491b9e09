#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Explain : public Program {
 protected:
  Ending compare_libraries(const std::string& selectors) const {
    return shell("opbench compare $BUILD/harness/libcounted_1.so $BUILD/harness/libcounted_2.so " +
                 selectors);
  }

  static std::string first_cause(const Ending& ending) {
    const rapidjson::Document document = ending.json();
    return document["causes"].Empty() ? ending.out : document["causes"][0]["kind"].GetString();
  }
};

TEST_F(Explain, NamesLostVectorsAndTheFlagEvenWithoutValgrind) {
  compare_libraries("--op add_bytes --dtype uint8 --shape 4096");
  EXPECT_THAT(shell("opbench explain 'add_bytes/*'").out,
              AllOf(HasSubstr("candidate: counted::add_bytes"), HasSubstr("\n  vectorisation: "),
                    HasSubstr("build: its flags gained -fno-tree-vectorize\n")));
  const Ending bare = shell(
      "mkdir tools; ln -s $(command -v objdump) tools;"
      "PATH=${PATH%%:*}:$PWD/tools opbench explain 'add_bytes/*' --format json");
  EXPECT_EQ(first_cause(bare), "vectorisation");
  EXPECT_THAT(bare.out, HasSubstr("install the package valgrind"));
}

TEST_F(Explain, NamesMoreInstructionsInAStrippedProgram) {
  shell(
      "for n in 1 2; do strip -o program_$n $BUILD/harness/counted_program_$n; done;"
      "opbench compare program_1 program_2 --filter step");
  const Ending ending = shell("opbench explain step --run 1 --format json");
  EXPECT_EQ(ending.status, 0);
  EXPECT_EQ(first_cause(ending), "instructions");
}

TEST_F(Explain, ReportsJoinTheCasesOfOneCause) {
  EXPECT_EQ(compare_libraries("--op allocate --shape 8,16,32 --metric allocations").status, 1);
  const Ending report = shell("opbench report --explain 2 --html r.html --markdown -");
  EXPECT_THAT(report.out, AllOf(HasSubstr("2 other cases of allocate: +1 allocation."),
                                HasSubstr("- allocation: 2 allocations a call, up from 1")));
  EXPECT_THAT(results::contents(folder / "r.html"), AllOf(HasSubstr("\"allocation: 2 allocations"),
                                                          HasSubstr("\"the kernel allocate\"")));
}

TEST_F(Explain, SaysWhatItCannotExplain) {
  shell("opbench run --op relu --shape 8 --pass forward");
  for (const auto& [words, message] :
       std::map<std::string, std::string>{{"nothing", "matches no case"},
                                          {"'relu/*'", "matches 3 cases"},
                                          {"'relu/*/never'", "was not compared with a baseline"},
                                          {"'relu/*/never' --run 9", "has no run 9"}}) {
    const Ending ending = shell("opbench explain " + words);
    EXPECT_EQ(ending.status, 2);
    EXPECT_THAT(ending.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace opbench::harness
