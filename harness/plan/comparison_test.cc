#include "harness/testing/scripts.h"

namespace opbench::harness {
namespace {

using testing::_;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

class RenamedInPrograms : public PythonPrograms {
 protected:
  Ending compare(const std::string& words) const {
    return command("compare --threshold 100% --format json " + words);
  }
};

TEST_F(RenamedInPrograms, ABenchmarkIsTimedBesideItsFormerSelf) {
  const Ending ending = compare("$BUILD/harness/renamed_program_[12] --filter 'BM_s*'");
  EXPECT_EQ(ending.status, 1) << ending.out << ending.err;
  EXPECT_THAT(ending.by_case("note"),
              ElementsAre(Pair("BM_sort_all/8/manual_time", "it was BM_sort/8/manual_time")));
  EXPECT_THAT(compare("$BUILD/harness/renamed_program_[12] --filter BM_Allocate").by_case("note"),
              ElementsAre(Pair(_, StartsWith("it was BM_allocate"))));
}

TEST_F(RenamedInPrograms, AGuessHoldsOnlyIfTheTimeIsTheSame) {
  const Ending refuted = compare("$BUILD/harness/renamed_program_[12] --filter 'BM_[do]*'");
  EXPECT_EQ(refuted.status, 3);
  EXPECT_THAT(refuted.by_case("verdict"), ElementsAre(Pair(StartsWith("BM_dropped"), "missing"),
                                                      Pair(StartsWith("BM_other"), "new")));
}

TEST_F(RenamedInPrograms, ABenchmarkThatIsSelectedOnlyByItsFormerNameIsMissing) {
  EXPECT_THAT(
      compare("$BUILD/harness/renamed_program_[12] --filter 'BM_sort/*'").by_case("verdict"),
      ElementsAre(Pair(_, "missing")));
}

TEST_F(RenamedInPrograms, AnOperatorIsTimedAndCountedBesideItsFormerSelf) {
  const std::string sides = "$BUILD/harness/librenamed_[12].so --shape 8 ";
  const Ending timed = compare(sides + "--op step_along --changed");
  EXPECT_EQ(timed.status, 1) << timed.out << timed.err;
  EXPECT_THAT(timed.by_case("note"), ElementsAre(Pair(_, StartsWith("it was step/forward"))));
  EXPECT_THAT(compare(sides + "--op 'alloc*' --metric peak_memory").by_case("verdict"),
              ElementsAre(Pair(StartsWith("allocate_blocks/"), "slower")));
}

TEST_F(RenamedInPrograms, AScriptsStoredRunKeepsItsOwnInputs) {
  const auto store = [&](const std::string& name, int cost) {
    script("@opbench.case(shape=[8, 16])\ndef " + name +
           "(shape):\n  import late\n  return lambda: spend(late.COST * shape[0])\n");
    write("late.py", fmt::format("COST = {}", cost));
    night();
  };
  store("soft_max", 100);
  store("softmax", 3000);
  const Ending ending = compare("1 2");
  EXPECT_EQ(ending.coverage(), "compared 2") << ending.out << ending.err;
  EXPECT_NEAR(ending.json()["cases"][0]["ratio"].GetDouble(), 30, 1e-9);
  EXPECT_THAT(ending.by_case("note"), testing::Each(Pair(_, HasSubstr("it was soft_max/"))));
}

TEST_F(RenamedInPrograms, ResultFilesAreMatchedByAlikeNames) {
  write("a.json", R"({"benchmarks": [{"name": "BM_sort/8", "real_time": 100}]})");
  write("b.json", R"({"benchmarks": [{"name": "BM_Sort/8", "real_time": 900}]})");
  const Ending ending = compare("a.json b.json");
  EXPECT_EQ(ending.status, 1);
  EXPECT_THAT(ending.by_case("note"), ElementsAre(Pair("BM_Sort/8", "it was BM_sort/8")));
}

}  // namespace
}  // namespace opbench::harness
