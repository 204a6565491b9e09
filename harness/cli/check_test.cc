#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <fmt/format.h>

#include "harness/testing/program.h"

namespace opbench::harness {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;
using testing::StartsWith;

class OneVerdict : public Program {
 protected:
  // Expects every command and format to give the same answer about a run. A bare `check` must show
  // that run too.
  void expect_everywhere(int run, const std::string& word, int slower, int unchecked,
                         const std::string& flags = "") const {
    SCOPED_TRACE(word + ' ' + flags);
    const int status = word == "FAIL" ? 1 : word == "BROKEN" ? 3 : 0;
    for (const std::string& which : {std::to_string(run), std::string()}) {
      const std::string options = fmt::format(" {} {}", which, flags);
      const Ending check = shell("opbench check" + options);
      EXPECT_EQ(check.status, status);
      EXPECT_THAT(check.out, StartsWith(word + ' '));
      const rapidjson::Document json = shell("opbench check --format json" + options).json();
      EXPECT_EQ(json["run"].GetInt(), run);
      EXPECT_EQ(json["status"].GetInt(), status);
      EXPECT_EQ(json["coverage"]["unchecked"].GetInt(), unchecked);

      EXPECT_THAT(shell("opbench report --markdown - --html page --junit xml" + options).out,
                  StartsWith("**" + word + "**"));
      EXPECT_THAT(results::contents(folder / "page"), HasSubstr("<h1>" + word + "  "));
      boost::property_tree::ptree xml;
      read_xml(folder / "xml", xml);
      EXPECT_EQ(xml.get<int>("testsuites.<xmlattr>.failures"), slower);
      EXPECT_EQ(xml.get<int>("testsuites.<xmlattr>.errors") > 0, status == 3);
      EXPECT_FALSE(xml.get_optional<int>("testsuites.<xmlattr>.skipped"));
      EXPECT_EQ(xml.get<int>("testsuites.testsuite.<xmlattr>.skipped"), unchecked);
    }
    int listed = 0;
    const rapidjson::Document runs = shell("opbench runs --format json " + flags).json();
    for (const auto& entry : runs["runs"].GetArray()) {
      if (entry["run"].GetInt() != run) continue;
      ++listed;
      EXPECT_EQ(entry["status"].GetInt(), status);
      EXPECT_EQ(entry["slower"].GetInt(), slower);
      EXPECT_EQ(entry["unchecked"].GetInt(), unchecked);
    }
    EXPECT_EQ(listed, 1);
    EXPECT_EQ(shell(fmt::format("opbench query --format csv \"SELECT sum(verdict = 'slower') s, "
                                "sum(coverage = 'unchecked') u FROM verdicts WHERE run = {}\"",
                                run))
                  .out,
              fmt::format("s,u\n{},{}\n", slower, unchecked));
  }

  // Writes a Google Benchmark file that is dated on a day of March, `minute` minutes after 02:00.
  void write_night(const std::string& program, int day, int minute,
                   const std::map<std::string, double>& times) const {
    std::string rows;
    for (const auto& [name, ns] : times) {
      rows += fmt::format(R"({}{{"name": "{}", "real_time": {}}})", rows.empty() ? "" : ",", name,
                          ns + 0.1 * (day % 3));
    }
    folder.write(fmt::format("{:02}-{}.json", day, minute),
                 fmt::format(R"({{"context": {{"date": "2026-03-{:02}T02:0{}:00Z", )"
                             R"("executable": "{}"}}, "benchmarks": [{}]}})",
                             day, minute, program, rows));
  }
};

TEST_F(OneVerdict, ANightIsReadTheSameEverywhereWhateverFollowsIt) {
  const std::string run = "opbench run --shape 4096 --threshold 100% --op ";
  shell(run + "'dr*,s*' --lib $V1");
  EXPECT_EQ(shell(run + "'dr*,s*' --lib $V1").status, 0);
  expect_everywhere(2, "PASS", 0, 0);

  EXPECT_EQ(shell(run + "'[ds][rt]*' --lib $V2").status, 3);
  expect_everywhere(3, "PASS, but", 0, 1, "--no-strict");
  expect_everywhere(3, "BROKEN", 0, 1);
  expect_everywhere(3, "BROKEN", 0, 1, "--strict");
  shell("opbench accept 'dropped/*' --reason gone");

  EXPECT_EQ(shell(run + "'s*' --lib $V2").status, 1);
  expect_everywhere(4, "FAIL", 1, 0);
  for (const std::string& later : {std::string("opbench sweep steady --shape 8 --lib $V2"),
                                   std::string("opbench compare $V2 $V2 --op steady --shape 8"),
                                   run + "steady --lib $V2", run + "relu --mode never"}) {
    EXPECT_EQ(shell(later).status, 0) << later;
    expect_everywhere(4, "FAIL", 1, 0);
  }
  EXPECT_EQ(shell("opbench check --lib $BUILD/lib/opbench/libopbench_builtin.so").status, 0);
  EXPECT_THAT(shell(run + "scale --lib $V1 >/dev/null; opbench check").out, StartsWith("PASS  "));
}

TEST_F(OneVerdict, EveryImportedProgramHasASay) {
  for (int day = 1; day <= 18; ++day) {
    write_night("a", day, 0, {{"f", day <= 12 ? 100 : 300}});
    write_night("b", day, 5, {{"g", 50}});
  }
  shell("opbench import *.json");
  expect_everywhere(35, "FAIL", 1, 0);
  EXPECT_THAT(shell("opbench runs --limit 2").out, HasSubstr("1 slower"));
  EXPECT_EQ(shell("opbench merge opbench.db --db other.db && opbench check --db other.db").status,
            1);
  EXPECT_EQ(shell("opbench accept f --reason exact && opbench check").status, 0);
}

TEST_F(OneVerdict, StoredVerdictsFollowWhenEarlierFilesArriveLate) {
  for (int day = 1; day <= 18; ++day) write_night("a", day, 0, {{"f", day <= 12 ? 100 : 300}});
  shell("opbench import 1[3-8]-0.json");
  expect_everywhere(6, "PASS", 0, 0);
  shell("opbench import *.json");
  expect_everywhere(6, "FAIL", 1, 0);
}

TEST_F(OneVerdict, AnImportedBenchmarkThatVanishesIsMissingUntilThatIsAccepted) {
  for (int day = 1; day <= 3; ++day) write_night("a", day, 0, {{"f", 100}, {"g", 50}});
  for (int day = 4; day <= 6; ++day) write_night("a", day, 0, {{"g", 50}});
  shell("opbench import 0[1-5]-0.json");
  expect_everywhere(5, "BROKEN", 0, 1);
  EXPECT_THAT(shell("opbench check --format json").by_case("verdict"),
              ElementsAre(Pair("f", "missing"), Pair("g", "same")));
  shell("opbench accept f --reason removed; opbench import 06-0.json");
  expect_everywhere(6, "PASS", 0, 0);
}

TEST_F(OneVerdict, AProgramInSeveralFilesMissesNothingAndHidesNothing) {
  for (int day = 1; day <= 18; ++day) {
    write_night("a", day, 0, {{"f", day <= 12 ? 100 : 300}});
    write_night("a", day, 5, {{"g", 50}});
  }
  shell("opbench import *.json");
  EXPECT_THAT(shell("opbench check 36").out, StartsWith("PASS  "));
  expect_everywhere(35, "FAIL", 1, 0);
}

TEST_F(OneVerdict, TooManyInconclusiveCasesBreakARun) {
  for (int day = 1; day <= 9; ++day)
    write_night("a", day, 0, {{"f", day < 9 ? 100 : 125}, {"g", 50}, {"h", 70}, {"i", 90}});
  EXPECT_THAT(shell("opbench import *.json >/dev/null; opbench check --no-strict").out,
              StartsWith("PASS, but 1 case is inconclusive"));
  EXPECT_THAT(shell("opbench check").out, StartsWith("BROKEN  1 case is inconclusive (over 20%)"));
  EXPECT_EQ(shell("opbench check --max-inconclusive 25%").status, 0);
  EXPECT_EQ(shell("opbench check --max-inconclusive 0%").status, 3);
  EXPECT_THAT(shell("opbench check --max-inconclusive 20").err, HasSubstr("write it like 20%"));
}

}  // namespace
}  // namespace opbench::harness
