#include "results/report/junit.h"

#include <map>

#include <boost/algorithm/string/replace.hpp>
#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <fmt/format.h>

#include "results/judge/coverage.h"
#include "results/report/fixes.h"
#include "results/report/headline.h"
#include "results/report/table.h"

namespace opbench::results {
namespace {

class Suite {
 public:
  // `outcome` is "failure", "error" or "skipped", or is empty for a pass.
  void add(const std::string& group, const std::string& name, const std::string& outcome = "",
           const std::string& message = "", const std::string& detail = "") {
    ++counts_[outcome];
    ++tests_;
    xml_ += fmt::format(R"(    <testcase classname="{}" name="{}")", escape_xml(group),
                        escape_xml(name));
    xml_ += outcome.empty() ? "/>\n"
                            : fmt::format("><{0} message=\"{1}\">{2}</{0}></testcase>\n", outcome,
                                          escape_xml(message), escape_xml(detail));
  }

  std::string finish(const RunInfo& info) {
    const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="{}")", tests_,
                                           counts_["failure"], counts_["error"]);
    // The schema allows `skipped` on a suite, but not on the list of suites.
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<testsuites name=\"opbench\" {0} time=\"{1:.3f}\">\n"
        "  <testsuite name=\"{2}\" timestamp=\"{3:.19}\" {0} skipped=\"{4}\" time=\"{1:.3f}\">\n"
        "{5}  </testsuite>\n</testsuites>\n",
        totals, info.seconds, escape_xml(info.build.library + " " + info.suite),
        escape_xml(info.started), counts_["skipped"], xml_);
  }

 private:
  std::string xml_;
  std::map<std::string, int> counts_;
  int tests_ = 0;
};

// Returns why a case that is no finding still does not pass, or else empty text.
std::string doubt_about(const CaseResult& result, const Fixes& fixes) {
  const Coverage coverage = coverage_of(result);
  if (coverage == Coverage::kUnchecked) return "unchecked: " + fixes.describe(result);
  if (result.verdict != Verdict::kSkipped && result.verdict != Verdict::kInconclusive) return "";
  return fmt::format("{}: {}", name_of(result.verdict), result.note);
}

}  // namespace

std::string escape_xml(const std::string& text) {
  std::string plain = printable(text);
  // These two are valid in UTF-8, but not in XML.
  for (const char* character : {"\uFFFE", "\uFFFF"}) boost::replace_all(plain, character, "\uFFFD");
  return boost::property_tree::xml_parser::encode_char_entities(plain);
}

std::string to_junit(const Run& run, const Invocation& invocation) {
  std::map<std::pair<std::string, bool>, Finding> findings;
  for (const OperatorFindings& group : find_findings(run, invocation, false)) {
    for (const Finding& finding : group.findings)
      findings[{finding.name, finding.verdict == "wrong"}] = finding;
  }
  Suite suite;
  const auto add = [&](const auto& item, bool is_decision, const std::string& doubt) {
    const std::string name = item.name + (is_decision ? " (OpenMP decision)" : "");
    const std::string group = group_of(item);
    if (const auto found = findings.find({full_name(item), is_decision}); found != findings.end()) {
      const Finding& f = found->second;
      suite.add(group, name, f.verdict == "failed" ? "error" : "failure",
                fmt::format("{}{}{}: {}", f.verdict, f.size.empty() ? "" : " ", f.size, f.detail),
                f.command);
    } else if (holds(item.waiver)) {
      suite.add(group, name, "skipped",
                fmt::format("{}: {}", name_of(item.verdict), describe(*item.waiver)));
    } else {
      suite.add(group, name, doubt.empty() ? "" : "skipped", doubt);
    }
  };
  const std::string broken = why_broken(run, summarise(run));
  suite.add("opbench", "the run is whole", broken.empty() ? "" : "error", broken);
  for (const OtherRun& other : run.others) {
    suite.add("opbench", fmt::format("run {}", other.number),
              other.status == Status::kClean      ? "skipped"
              : other.status == Status::kFindings ? "failure"
                                                  : "error",
              describe(other));
  }
  const Fixes fixes(run, invocation);
  for (const auto* cases : {&run.cases, &run.left_out}) {
    for (const CaseResult& c : *cases) add(c, false, doubt_about(c, fixes));
  }
  for (const Decision& d : run.decisions)
    add(d, true,
        d.verdict == Ruling::kRight ? "" : fmt::format("{}: {}", name_of(d.verdict), d.note));
  return suite.finish(run.info);
}

}  // namespace opbench::results
