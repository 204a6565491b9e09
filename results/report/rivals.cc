#include "results/report/rivals.h"

#include <cmath>

#include <fmt/ranges.h>

#include "results/report/plot.h"
#include "results/report/units.h"

namespace opbench::results {
namespace {

using Agreement = Standing::Outputs;

constexpr std::size_t kMostStretches = 3;

std::size_t runners_in(const RivalRow& row) {
  return row.standings.size() - static_cast<std::size_t>(std::ranges::count_if(
                                    row.standings, [](const auto& standing) { return !standing; }));
}

// A rival that ran alone has won nothing.
Values winners_of(const Rivalry& rivalry, const RivalRow& row) {
  Values winners;
  for (std::size_t k = 0; const std::optional<Standing>& standing : row.standings) {
    if (standing && standing->wins && runners_in(row) > 1) winners.push_back(rivalry.rivals[k]);
    ++k;
  }
  return winners;
}

std::string outputs_of(const RivalRow& row) {
  const auto count = [&](Agreement outputs) {
    return static_cast<std::size_t>(std::ranges::count_if(row.standings, [&](const auto& standing) {
      return standing && standing->outputs == outputs;
    }));
  };
  if (count(Agreement::kDiffer) > 0) return "differ";
  if (count(Agreement::kAgree) == 0) return "";
  return count(Agreement::kAgree) == runners_in(row) ? "agree" : "some agree";
}

std::string format_quotient(const Interval& ratio) {
  const int decimals = ratio.estimate < 0.1 ? 3 : ratio.estimate < 10 ? 2 : 1;
  return fmt::format("{0:.{2}f}× ±{1:.{2}f}", ratio.estimate,
                     std::max(ratio.high - ratio.estimate, ratio.estimate - ratio.low), decimals);
}

std::string place_of(const Rivalry& rivalry, const RivalRow& row) {
  return rivalry.dimension.empty() ? format_size(row.size, "")
                                   : size_text(row.size, rivalry.dimension);
}

}  // namespace

Table readable_rivals(const Rivalry& rivalry) {
  Table table{{rivalry.dimension.empty() ? "size" : rivalry.dimension}};
  for (const std::string& rival : rivalry.rivals)
    table.columns.insert(table.columns.end(), {rival, "ratio"});
  table.columns.insert(table.columns.end(), {"winner", "outputs", ""});
  for (const RivalRow& row : rivalry.rows) {
    std::vector<Cell> cells{format_size(row.size, rivalry.dimension)};
    for (const std::optional<Standing>& standing : row.standings) {
      cells.emplace_back(standing ? standing->ns : Cell());
      cells.emplace_back(standing && standing->ratio ? format_quotient(*standing->ratio) : "");
    }
    const Values winners = winners_of(rivalry, row);
    cells.emplace_back(winners.size() > 1 && winners.size() == runners_in(row)
                           ? "tie"
                           : fmt::to_string(fmt::join(winners, " = ")));
    cells.insert(cells.end(), {outputs_of(row), row.size.doubt});
    table.rows.push_back(std::move(cells));
  }
  return with_times(std::move(table));
}

std::string describe(const Rivalry& rivalry) {
  struct Stretch {
    std::string winner;
    const RivalRow* first;
    const RivalRow* last;
  };
  std::vector<Stretch> stretches;
  std::map<std::string, std::int64_t> wins;
  std::int64_t contests = 0;
  for (const RivalRow& row : rivalry.rows) {
    const Values winners = winners_of(rivalry, row);
    if (winners.empty()) continue;
    ++contests;
    const std::string winner = winners.size() == 1 ? winners[0] : "none";
    ++wins[winner];
    if (stretches.empty() || stretches.back().winner != winner)
      stretches.push_back({winner, &row, &row});
    stretches.back().last = &row;
  }
  if (stretches.empty()) return "no two of them ran at one size";
  if (stretches.size() == 1)
    return stretches[0].winner == "none" ? "none wins alone at any size"
                                         : stretches[0].winner + " wins at every size";
  Values phrases;
  if (stretches.size() > kMostStretches) {
    wins.erase("none");
    for (const auto& [winner, count] : wins)
      phrases.push_back(fmt::format("{} wins {}", winner, count));
    return fmt::format("{} of {}", fmt::join(phrases, ", "), count_of(contests, "size"));
  }
  for (const auto& [winner, first, last] : stretches) {
    if (winner == "none") continue;
    phrases.push_back(
        winner +
        (first == last ? " wins at " : " wins from " + place_of(rivalry, *first) + " to ") +
        place_of(rivalry, *last));
  }
  return fmt::to_string(fmt::join(phrases, ", "));
}

Values remarks_on(const Rivalry& rivalry) {
  Values remarks;
  Values agreeing;
  for (std::size_t k = 0; k < rivalry.rivals.size(); ++k) {
    const std::string& name = rivalry.rivals[k];
    std::map<Agreement, const RivalRow*> first;
    for (const RivalRow& row : rivalry.rows) {
      if (row.standings[k] && runners_in(row) > 1)
        first.emplace(row.standings[k].value().outputs, &row);
    }
    if (first.contains(Agreement::kDiffer)) {
      const RivalRow& row = *first[Agreement::kDiffer];
      if (k > 0)
        remarks.push_back(fmt::format("The output of {} differs: at {}, {}.", name,
                                      place_of(rivalry, row), row.standings[k].value().difference));
    } else if (first.contains(Agreement::kAgree)) {
      agreeing.push_back(name);
    } else if (first.contains(Agreement::kOtherInputs)) {
      remarks.push_back(
          fmt::format("The output of {} is not compared, since no other has its inputs.", name));
    } else if (!first.empty()) {
      remarks.push_back(fmt::format(
          "The output of {} is not compared: it needs two that opbench can see.", name));
    }
  }
  if (agreeing.size() > 1)
    remarks.insert(remarks.begin(),
                   fmt::format("The outputs of {} agree.", fmt::join(agreeing, ", ")));
  return remarks;
}

Table rival_table(const std::vector<Rivalry>& rivalries) {
  Table table{{"rivalry", "kernel", "shape", "time_ns", "threads_used", "ratio", "ratio_low",
               "ratio_high", "wins", "outputs", "note"}};
  for (const Rivalry& rivalry : rivalries) {
    for (const RivalRow& row : rivalry.rows) {
      for (std::size_t k = 0; const std::optional<Standing>& one : row.standings) {
        const std::string& name = rivalry.rivals[k++];
        if (!one) continue;
        const Interval ratio = one->ratio.value_or(k == 1 ? Interval() : Interval{NAN, NAN, NAN});
        table.rows.push_back({rivalry.name, name, row.size.shape, one->ns,
                              std::int64_t{one->threads}, ratio.estimate, ratio.low, ratio.high,
                              one->wins && runners_in(row) > 1, std::string(name_of(one->outputs)),
                              cell(one->difference.empty() ? row.size.doubt : one->difference)});
      }
    }
  }
  return table;
}

}  // namespace opbench::results
