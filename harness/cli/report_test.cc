#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>

#include "harness/testing/history.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using ReportCommand = WithHistory;

TEST_F(ReportCommand, JunitAndMarkdownHoldTheFindingAsText) {
  const Ending report =
      shell("opbench import night*.json >&2; opbench report --junit j.xml --markdown -");
  EXPECT_EQ(report.status, 0);
  EXPECT_THAT(report.out, AllOf(testing::StartsWith("**FAIL** 1 slowdown"),
                                HasSubstr(R"(| slower | =1+1\|\</script\>)")));
  boost::property_tree::ptree xml;
  read_xml(folder / "j.xml", xml);
  const auto& suite = xml.get_child("testsuites.testsuite");
  EXPECT_EQ(suite.get<int>("<xmlattr>.tests"), 3);
  EXPECT_EQ(suite.get<int>("<xmlattr>.failures"), 1);
  EXPECT_EQ(suite.back().second.get<std::string>("<xmlattr>.name"), kHostileName);
  EXPECT_THAT(suite.back().second.get<std::string>("failure.<xmlattr>.message"),
              HasSubstr("slower +40"));
  EXPECT_EQ(shell("opbench report").status, 2);
  EXPECT_EQ(shell("opbench report --html opbench.db").status, 2);
}

TEST_F(ReportCommand, BytesThatAreNoUtf8AndMentionsStayHarmless) {
  shell("opbench run --lib $FAULTY --op garbles --shape 8 --label \"$(printf 'a\\377b')\"");
  for (const std::string command :
       {"check", "check --format json", "check --format csv", "runs --format json",
        "export --format json", "report --junit -", "report --html -", "report --markdown -"}) {
    const Ending ending = shell("opbench " + command + " > out; iconv -f UTF-8 -t UTF-8 out");
    EXPECT_EQ(ending.status, 0) << command;
    EXPECT_THAT(ending.out, HasSubstr(command.starts_with("export") ? "faulty" : "\uFFFD"))
        << command;
  }
  EXPECT_THAT(shell("opbench report --junit -").out, Not(HasSubstr("\uFFFF")));
  EXPECT_THAT(shell("opbench report --markdown -").out, HasSubstr("for @&#8203;all"));
}

}  // namespace
}  // namespace opbench::harness
