#include "results/report/bisection.h"

#include <fmt/format.h>

#include "results/report/json.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

std::string size_of(const BisectStep& step) { return step.ratio ? format_ratio(*step.ratio) : ""; }

Table for_people(const std::vector<BisectStep>& steps) {
  Table table{{"commit", "verdict", "against good", "subject", "note"}};
  for (const BisectStep& s : steps) {
    table.rows.push_back({s.commit.substr(0, 8), s.verdict, size_of(s), s.subject, s.note});
  }
  return table;
}

Table for_programs(const std::vector<BisectStep>& steps) {
  Table table{{"commit", "subject", "verdict", "ratio", "ratio_low", "ratio_high", "note"}};
  for (const BisectStep& s : steps) {
    const auto bound = [&](double Interval::*member) {
      return s.ratio ? Cell((*s.ratio).*member) : Cell();
    };
    table.rows.push_back({s.commit, s.subject, cell(s.verdict), bound(&Interval::estimate),
                          bound(&Interval::low), bound(&Interval::high), cell(s.note)});
  }
  return table;
}

std::vector<std::string> conclusion(const Bisection& bisection) {
  if (bisection.suspects.size() > 1) {
    return {fmt::format(
        "The first slow commit is one of these {}; the skipped ones could not be judged.",
        bisection.suspects.size())};
  }
  const BisectStep& first = bisection.suspects[0];
  return {fmt::format("{} is the first slow commit: {}", first.commit, first.subject),
          fmt::format("{} is {} there, and {} at the bad commit.", bisection.name, size_of(first),
                      size_of(bisection.steps[0]))};
}

}  // namespace

std::string describe(const BisectStep& step) {
  return fmt::format("{:.8}  {:<4}  {}  {}", step.commit, step.verdict,
                     step.note.empty() ? size_of(step) : "(" + step.note + ")", step.subject);
}

std::string render(const Bisection& bisection, Format format) {
  const bool found = bisection.suspects.size() == 1;
  if (format == Format::kCsv) return to_csv(for_programs(bisection.suspects));
  if (format == Format::kJson) {
    return to_json({{"case", bisection.name},
                    {"commit", found ? Cell(bisection.suspects[0].commit) : Cell()},
                    {"suspects", for_programs(bisection.suspects)},
                    {"steps", for_programs(bisection.steps)}});
  }
  std::string text;
  for (const std::string& line : conclusion(bisection)) {
    text += (format == Format::kMarkdown ? escape_markdown(line) : printable(line)) + '\n';
  }
  return found ? text : text + '\n' + render(for_people(bisection.suspects), "", format);
}

}  // namespace opbench::results
