#include "results/report/accuracy.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <tuple>

#include <fmt/ranges.h>

#include "results/report/run_tables.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

std::string verdict_of(const Accuracy& c) {
  if (!c.mismatch.empty()) return "failed";
  if (!c.skipped.empty()) return "skipped";
  return c.checked > 0 ? "passed" : "unchecked";
}

bool has_error(const Accuracy& c) { return c.checked > 0 && !std::isnan(c.worst_ulp); }

Table case_rows(const std::vector<Accuracy>& cases) {
  std::vector<Case> names;
  Table more{{"verdict", "checked", "worst_ulp", "note", "replay"}};
  for (const Accuracy& c : cases) {
    names.push_back(case_of(c.params));
    more.rows.push_back({verdict_of(c), c.checked, has_error(c) ? Cell(c.worst_ulp) : Cell(),
                         cell(c.mismatch + c.skipped), c.mismatch.empty() ? Cell() : c.replay});
  }
  return case_list(names, more);
}

Table worst_errors(const std::vector<Accuracy>& cases) {
  Table table{{"worst ULP", "pass"}};
  std::vector<std::pair<std::string, std::string>> rows;
  std::map<std::tuple<std::string, std::string, std::string>, double> worst;
  for (const Accuracy& c : cases) {
    if (c.params["dtype"].empty()) continue;
    // Under `add` the error is partly the addition's.
    if (c.mismatch.empty() && (!has_error(c) || c.params["request"] == "add")) continue;
    if (std::ranges::count(table.columns, c.params["dtype"]) == 0)
      table.columns.push_back(c.params["dtype"]);
    if (std::ranges::count(rows, std::pair(c.params["op"], c.params["pass"])) == 0)
      rows.emplace_back(c.params["op"], c.params["pass"]);
    double& error = worst[{c.params["op"], c.params["pass"], c.params["dtype"]}];
    error = std::max(error, c.mismatch.empty() ? c.worst_ulp : HUGE_VAL);
  }
  for (const auto& [op, pass] : rows) {
    auto& row = table.rows.emplace_back(std::vector<Cell>{op, pass});
    for (std::size_t column = 2; column < table.columns.size(); ++column) {
      const auto found = worst.find({op, pass, table.columns[column]});
      if (found == worst.end()) {
        row.emplace_back();
      } else {
        row.emplace_back(found->second == HUGE_VAL ? "FAILED"
                                                   : fmt::format("{:.2f}", found->second));
      }
    }
  }
  return table;
}

std::string for_people(const std::vector<Accuracy>& cases, const std::string& gpu_problem,
                       Format format) {
  const auto line = [&](const std::string& text) {
    return format == Format::kMarkdown ? "- " + escape_markdown(text) + '\n'
                                       : printable(text) + '\n';
  };
  std::map<std::string, std::int64_t> counts;
  std::map<std::string, std::int64_t> skips;
  std::int64_t elements = 0;
  std::set<std::string> shown;
  std::string mismatches;
  for (const Accuracy& c : cases) {
    ++counts[verdict_of(c)];
    elements += c.checked;
    if (!c.skipped.empty()) ++skips[c.skipped];
    // One fault usually fails many cases. The table below says which dtypes it touches.
    if (!c.mismatch.empty() && shown.insert(c.params["op"] + '/' + c.params["pass"]).second) {
      mismatches += line(case_name(c.params) + ": " + lines_in(c.mismatch)[0]) +
                    line("    replay: " + c.replay);
    }
  }
  std::vector<std::string> tally;
  for (const auto& [verdict, count] : counts) tally.push_back(format_count(count) + ' ' + verdict);
  const bool is_whole = skips.empty() && !counts.contains("unchecked");
  std::string out = line(fmt::format("{} {}: {}. {} compared.",
                                     !mismatches.empty() || !gpu_problem.empty() ? "BROKEN "
                                     : is_whole                                  ? "PASS "
                                                : "PASS, but not every case was checked.",
                                     count_of(std::ssize(cases), "case"), fmt::join(tally, ", "),
                                     count_of(elements, "element")));
  if (!gpu_problem.empty()) out += line("A GPU is required, but " + gpu_problem);
  if (counts.contains("unchecked"))
    out +=
        line("Unchecked cases ran without a fault, but have no reference that says what is right.");
  for (const auto& [reason, count] : skips)
    out += line(count_of(count, "case") + " skipped: " + reason);
  if (!mismatches.empty()) out += '\n' + mismatches;
  const Table errors = worst_errors(cases);
  return errors.rows.empty() ? out : out + '\n' + render(errors, "", format);
}

}  // namespace

std::string render(const std::vector<Accuracy>& cases, const std::string& gpu_problem,
                   Format format) {
  if (format == Format::kJson || format == Format::kCsv)
    return render(case_rows(cases), "cases", format);
  return for_people(cases, gpu_problem, format);
}

}  // namespace opbench::results
