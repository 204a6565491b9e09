#include "results/report/junit.h"

#include <map>

#include <boost/property_tree/detail/xml_parser_utils.hpp>
#include <fmt/format.h>

#include "results/report/digest.h"
#include "results/report/table.h"

namespace opbench::results {
namespace {

class Suite {
 public:
  // `outcome` is "failure", "error" or "skipped"; or empty for a pass.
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
    const std::string totals =
        fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}")", tests_,
                    counts_["failure"], counts_["error"], counts_["skipped"], info.seconds);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"opbench\" {0}>\n"
        "  <testsuite name=\"{1}\" timestamp=\"{2:.19}\" {0}>\n{3}  </testsuite>\n</testsuites>\n",
        totals, escape_xml(info.build.library + " " + info.suite), escape_xml(info.started), xml_);
  }

 private:
  std::string xml_;
  std::map<std::string, int> counts_;
  int tests_ = 0;
};

}  // namespace

std::string escape_xml(const std::string& text) {
  return boost::property_tree::xml_parser::encode_char_entities(printable(text));
}

std::string to_junit(const Run& run, const Invocation& invocation) {
  std::map<std::pair<std::string, bool>, Finding> findings;
  for (const OperatorFindings& group : find_findings(run, invocation)) {
    for (const Finding& finding : group.findings)
      findings[{finding.name, finding.verdict == "wrong"}] = finding;
  }
  Suite suite;
  const auto add = [&](const auto& item, bool is_decision, bool is_open) {
    const std::string name = is_decision ? item.name + " (OpenMP decision)" : item.name;
    const std::string group = group_of(item.name, item.axes);
    if (const auto found = findings.find({item.name, is_decision}); found != findings.end()) {
      const Finding& f = found->second;
      suite.add(group, name, f.verdict == "failed" ? "error" : "failure",
                fmt::format("{}{}{}: {}", f.verdict, f.size.empty() ? "" : " ", f.size, f.detail),
                f.command);
    } else if (holds(item.waiver) || is_open) {
      suite.add(group, name, "skipped",
                fmt::format("{}: {}", name_of(item.verdict),
                            item.waiver ? describe(*item.waiver) : item.note));
    } else {
      suite.add(group, name);
    }
  };
  const std::string broken =
      run.info.finished.empty() ? why_unfinished(run.info) : run.info.gpu_problem;
  suite.add("opbench", "the run is whole", broken.empty() ? "" : "error", broken);
  for (const CaseResult& c : run.cases)
    add(c, false,
        c.verdict == Verdict::kSkipped || c.verdict == Verdict::kMissing ||
            c.verdict == Verdict::kInconclusive);
  for (const Decision& d : run.decisions) add(d, true, d.verdict == Ruling::kInconclusive);
  return suite.finish(run.info);
}

}  // namespace opbench::results
