#include <boost/property_tree/ptree.hpp>
#include <boost/property_tree/xml_parser.hpp>

#include "harness/testing/history.h"

namespace opbench::harness {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class ReportCommand : public WithHistory {
 protected:
  bool has_browser() const { return shell("command -v chromium").status == 0; }

  // Returns what the page's own script has built, once `script` has run after it.
  std::string drawn(const std::string& script = "", const std::string& fragment = "") const {
    folder.write("try.html",
                 results::contents(folder / "page.html") + "<script>" + script + "</script>");
    const Ending browser = shell(
        "HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu "
        "--disable-background-networking"
        " --host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr --dump-dom "
        "\"file://$PWD/try.html" +
        fragment + "\"");
    EXPECT_THAT(browser.err, Not(HasSubstr(":CONSOLE")));
    return browser.out.substr(0, browser.out.find("</main>"));
  }
};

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

TEST_F(ReportCommand, ThePageDrawsFiltersAndKeepsNamesText) {
  if (!has_browser()) GTEST_SKIP() << "needs chromium";
  shell("opbench import night*.json --label '<i>x'; opbench report --html page.html");
  EXPECT_THAT(
      drawn("document.querySelector('#cases tbody tr').click()"),
      AllOf(HasSubstr("FAIL</span>"), HasSubstr("steady/8"), HasSubstr("&lt;/script&gt;&lt;img"),
            Not(HasSubstr("<img")), Not(HasSubstr("<i>")),
            HasSubstr(
                "<p class=\"slower\">+40.0% from run 20 (2026-01-20, c0000019..c0000020): code"),
            HasSubstr("class=\"mark\"")));
  EXPECT_THAT(drawn("", "#filter=img*drop"),
              AllOf(Not(HasSubstr("steady/8")), Not(HasSubstr("No case matches"))));
}

TEST_F(ReportCommand, TheTableShowsAChangeAsItsFindingDoes) {
  if (!has_browser()) GTEST_SKIP() << "needs chromium";
  shell(
      "sed -i 's/\"real_time\": 14\\([0-9]\\)/\"real_time\": 97\\1/' night*.json;"
      " opbench import night*.json; opbench report --html page.html");
  const std::string size = shell("opbench check | grep -o '[0-9.]*× ±[0-9.]*' | tr -d '\\n'").out;
  ASSERT_THAT(size, testing::StartsWith("9."));
  EXPECT_THAT(drawn(), HasSubstr(size.substr(0, size.find(' ')) + "<span class=\"faint\">" +
                                 size.substr(size.find(' ')) + "</span>"));
}

TEST_F(ReportCommand, ThePageChartsTheModesBySize) {
  if (!has_browser()) GTEST_SKIP() << "needs chromium";
  shell("opbench run --lib $V1 --op cube --shape 64,4096,65536; opbench report --html page.html");
  EXPECT_THAT(drawn(),
              AllOf(HasSubstr("<section id=\"modes\">"), HasSubstr("always, 4,096 elements"),
                    HasSubstr("<section id=\"gpu\" hidden")));
}

}  // namespace
}  // namespace opbench::harness
