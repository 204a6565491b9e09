#include "results/exchange/appended.h"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "results/uuid.h"

namespace opbench::results {
namespace {

using RowSpan = std::span<const CaseResult>;

// A run reaches back to the previous row of its last case, once it has most of the cases.
std::vector<RowSpan> spans_of_runs(RowSpan rows) {
  std::set<std::string_view> names;
  std::vector<std::size_t> names_up_to;
  for (const CaseResult& row : rows) {
    names.insert(row.name);
    names_up_to.push_back(names.size());
  }
  std::vector<RowSpan> spans;
  for (std::size_t begin = rows.size(); begin > 0;) {
    const std::size_t last = begin - 1;
    for (names.clear(); begin > 0; names.insert(rows[--begin].name)) {
      if (rows[begin - 1].name == rows[last].name && 2 * names.size() > names_up_to[last]) break;
    }
    spans.push_back(rows.subspan(begin, last + 1 - begin));
  }
  std::ranges::reverse(spans);
  return spans;
}

// A few rows of one name are namesakes. Many are left from earlier runs, and the last one counts.
std::vector<CaseResult> cases_of_run(RowSpan rows) {
  std::set<std::string_view> names;
  std::vector<CaseResult> cases;
  for (std::size_t i = rows.size(); i-- > 0;) {
    if (names.insert(rows[i].name).second) cases.push_back(rows[i]);
  }
  if (2 * (rows.size() - cases.size()) < cases.size()) return {rows.begin(), rows.end()};
  std::ranges::reverse(cases);
  return cases;
}

}  // namespace

std::vector<std::vector<CaseResult>> split_runs(std::span<const CaseResult> rows) {
  std::vector<std::vector<CaseResult>> runs;
  for (const RowSpan span : spans_of_runs(rows)) runs.push_back(cases_of_run(span));
  return runs;
}

std::vector<Imported> appended_runs(Imported file,
                                    const std::function<bool(const std::string& uuid)>& is_stored) {
  const std::vector<CaseResult> rows = std::exchange(file.appended, {});
  file.cases.clear();
  file.warnings.clear();
  Values uuids{""};  // Each stands for as many rows as its index.
  for (const CaseResult& row : rows) {
    uuids.push_back(
        uuid_of_text(fmt::format("{} {} {}", uuids.back(), row.name, row.value.value_or(-1))));
  }
  std::size_t end = rows.size();
  while (end > 0 && !is_stored(uuids[end])) --end;

  std::vector<Imported> runs;
  for (const RowSpan span : spans_of_runs(RowSpan(rows).subspan(end))) {
    end += span.size();
    if (end == rows.size()) {
      file.cases = cases_of_run(span);
    } else {
      Imported& run = runs.emplace_back(file);
      run.cases = cases_of_run(span);
      run.uuid = uuids[end];
      run.commit.clear();
      run.is_partial = false;
    }
  }
  // A run that was cut short is read again from its start, once the file has more.
  file.uuid = file.is_partial ? uuid_of_text(uuids.back()) : uuids.back();
  runs.push_back(std::move(file));
  for (Imported& run : runs) number_namesakes(run.cases);
  return runs;
}

}  // namespace opbench::results
