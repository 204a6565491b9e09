#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::HasSubstr;

using CommandLine = Program;

TEST_F(CommandLine, BadInputGetsOneLineAndChangesNothing) {
  folder.write("notes.txt", "not a database, nor a library\n");
  folder.write("typo.toml", "op = 'relu'\nshapes = [8]\n");
  folder.write("cut.so", results::contents(kVersion1).substr(0, 9000));
  const std::map<std::string, std::string> errors{
      {"run --op rleu", "did you mean relu?"},
      {"run --op 'zz*'", "matches no operator"},
      {"run --dtype flaot32", R"(--dtype: "flaot32" is unknown; did you mean float32?)"},
      {"run --shap 8", "did you mean --shape?"},
      {"run --shape", "--shape"},
      {"run --shape 3x", "is not a shape"},
      {"run --shape 2^64", "overflows"},
      {"run --shape 2^30x2^30", "overflows"},
      {"run --shape 2^50", "too large"},
      {"run --threshold 3", "like 3%"},
      {"run --timeout soon", "--timeout"},
      {"run --format xml", "--format"},
      {"run --op relu --set scalar=2", "take none"},
      {"run --lib $V1 --dtype int8", "matches no case"},
      {"run typo.toml", R"(typo.toml:2: key "shapes" is unknown; did you mean shape?)"},
      {"run quik", "did you mean quick?"},
      {"run quick tuning", "one word too many"},
      {"run --db notes.txt", "not an opbench database"},
      {"run --lib notes.txt", "not a usable operator library"},
      {"run --lib cut.so", "not a usable operator library"},
      {"run --lib absent.so", "No such file"},
      {"check", "there is no database"},
      {"check last", "not a run's number"},
      {"runs --db notes.txt", "not an opbench database"},
      {"compare $V1", "too few words"},
      {"compare $V1 absent.so", "CANDIDATE: \"absent.so\" is neither"},
      {"compare notes.txt $V1", "BASE: notes.txt is not a usable"},
      {"compare 1 2", "there is no database"},
      {"compare $V1 $V2 --op scael", "did you mean scale?"},
      {"accept '*'", "--reason is needed"},
      {"accept '*' --reason x", "there is no database"},
      {"mute '*' --reason x", "--until is needed"},
      {"mute '*' --reason x --until 2027-02-30", "is not a date"},
      {"mute '*' --reason x --until 01/02/2027", "year first"},
      {"bisect relu --good a --bad b --build c --lib d", "is not a case's name"},
      {"bisect a/forward/float32/8/auto --good a --bad b --build c", "--lib is needed"},
      {"run --policy grain:0", "is not a policy"},
      {"sweep", "name an operator"},
      {"sweep rleu", "did you mean relu?"},
      {"sweep relu --cache hot", "use one of warm, cold"},
      {"sweep relu --plot no/such.svg", "there is no folder no"},
      {"tune --out .", "is a folder"},
      {"run --shard 0/2 --label a", "like 2/4"},
      {"run --shard 3/2 --label a", "like 2/4"},
      {"run --shard 1/2", "needs a --label"},
      {"list --shard 1/2 --gpu-shards 2", "below the N"},
      {"run --budget soon", "--budget"},
      {"merge absent.db", "there is no database at absent.db"},
      {"merge notes.txt", "not an opbench database"},
      {"rum", "did you mean run?"}};
  const std::string listing = shell("cksum *").out;
  for (const auto& [arguments, message] : errors) {
    const Ending ending = shell("opbench " + arguments);
    EXPECT_EQ(ending.status, 2) << arguments;
    EXPECT_THAT(ending.err, HasSubstr(message)) << arguments;
    EXPECT_EQ(std::ranges::count(ending.out + ending.err, '\n'), 1) << ending.out << ending.err;
  }
  EXPECT_EQ(shell("cksum * 2>&1").out, listing);
}

TEST_F(CommandLine, EveryCommandsHelpHasAnExampleBeforeItsOptions) {
  const Ending helps = shell("opbench --help | awk '/^  [a-z]/ {print $1}'");
  std::istringstream commands(helps.out);
  int count = 0;
  for (std::string command; commands >> command; ++count) {
    const Ending help = shell("opbench " + command + " --help");
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out,
                testing::ContainsRegex("Examples:\n(  [^\n]*\n)*  [^\n]*opbench " + command +
                                       "[^\n]*\n(  [^\n]*\n)*\n(O|Common o)ptions:"));
  }
  const std::string run = shell("opbench run --help").out;
  EXPECT_LT(run.find("  --filter"), run.find("  --program"));
  EXPECT_LT(run.find("  --shard"), run.find("Tensor selectors"));
  EXPECT_GE(count, 4);
}

TEST_F(CommandLine, ListNamesCasesAndLeavesNoFile) {
  EXPECT_EQ(shell("opbench list tuning --op _Plus --pass forward --dtype INT8 --shape 1x3 --mode "
                  "NeverOMP; ls")
                .out,
            "add/forward/int8/1x3/never\n");
  EXPECT_EQ(shell("opbench list tuning --format json").json()["cases"].Size(), 72U * 8 * 3);
}

}  // namespace
}  // namespace opbench::harness
