#include "results/site/site.h"

#include <fmt/ranges.h>

#include "results/judge/compilers.h"
#include "results/report/explanation_report.h"
#include "results/report/headline.h"
#include "results/site/history_data.h"
#include "results/site/page.h"
#include "results/site/run_data.h"
#include "results/site/script.h"
#include "results/store/ancestry.h"
#include "results/store/diagnoses.h"
#include "results/store/site.h"
#include "results/store/timelines.h"

namespace opbench::results {
namespace {

// Points are stored in tiles. So a case's page loads few of them, and a new run changes few.
constexpr std::int64_t kRunsInTile = 32;
constexpr std::int64_t kCasesInTile = 128;

constexpr double kBranchDays = 90;

// The search for changes reads about this many times, of a timeline's latest runs.
constexpr std::size_t kSearchedPoints = 1'200'000;
constexpr std::size_t kReportedPoints = 600'000;
constexpr std::size_t kMostReportedRuns = 180;
constexpr std::size_t kFewestRuns = 20;

std::size_t runs_for(const Timeline& timeline, std::size_t points) {
  return std::max(points / std::max<std::size_t>(timeline.cases, 1), kFewestRuns);
}

std::vector<RunInfo> parts_of(const Run& run) {
  return run.parts.empty() ? std::vector{run.info} : run.parts;
}

CaseIds case_ids(Database& database, const Run& run) {
  CaseIds ids;
  for (const RunInfo& part : parts_of(run)) {
    const std::string& library = part.build.library;
    Rows rows = database.query("SELECT name, id FROM bench_case WHERE library = ?", library);
    for (std::string name; rows.next(name);)
      rows.read(ids[with_library(run.parts.empty() ? "" : library, name)]);
  }
  return ids;
}

// A fresh explanation stands in for the stored one, since the database may be read-only.
Table diagnoses_of(Database& database, const Run& run, const CaseIds& ids) {
  Table table;
  for (const RunInfo& part : parts_of(run)) {
    const Table own = read_diagnoses(database, part.id);
    table.columns = own.columns;
    table.rows.insert(table.rows.end(), own.rows.begin(), own.rows.end());
  }
  for (const Explanation& fresh : run.explanations) {
    const Cell id = ids.at(full_name(fresh));
    std::erase_if(table.rows, [&](const std::vector<Cell>& row) { return row.back() == id; });
    for (const auto& row : diagnosis_table(fresh).rows) table.rows.emplace_back(row).push_back(id);
  }
  return table;
}

// This collects the pieces, and what the index says of them.
class Planner {
 public:
  using Data = std::map<std::string, std::vector<Member>>;

  explicit Planner(Database& database) : database_(database) {}

  void add(const std::string& key, std::string state, std::function<Data(Database&)> make) {
    pieces_.push_back({key, std::move(state), [key, make = std::move(make)](Database& database) {
                         Scripts scripts;
                         for (const auto& [name, members] : make(database))
                           scripts[name] = data_script(fmt::format("{}/{}", key, name), members);
                         return scripts;
                       }});
  }

  void add_cases(const Values& libraries, const std::string& state) {
    add("cases", state, [=](Database& database) {
      return Data{{"all", case_data(database, libraries)}};
    });
  }

  void add_run(std::int64_t number, const std::string& state,
               const std::function<Run(Database&)>& read, const Invocation& invocation) {
    add(fmt::format("run-{}", number), state, [=](Database& database) {
      const Run run = read(database);
      const CaseIds ids = case_ids(database, run);
      Data data;
      data["headline"] = headline_data(run);
      data["report"] = report_data(run, ids, invocation);
      data["diagnoses"] = {{"rows", diagnoses_of(database, run, ids)}};
      return data;
    });
  }

  // `outline` has the runs that the charts show, and `searched` of those are searched for changes.
  void add_timeline(const RunHeading& head, Timeline outline, std::size_t searched,
                    const std::string& state) {
    std::vector<std::int64_t> parts;
    for (const Moment& run : outline.runs) {
      parts.push_back(run.id);
      charted_[run.run / kRunsInTile].emplace(run.id, run.run);
    }
    const std::string key = fmt::format("trend-{}-{:.8}", head.id, hash_text(outline.machine));
    timelines_.rows.push_back({key, head.id, head.library, head.branch.value_or(""),
                               compiler_family(head.compiler), outline.machine,
                               fmt::to_string(fmt::join(parts, " "))});
    outline.keep_last(searched);
    add(key, state, [outline](Database& database) {
      Timeline timeline = outline;
      read_all_tracks(database, timeline);
      return Data{{"all", trend_data(timeline)}};
    });
  }

  // A report names its own run, and lists only that and the charted ones.
  Site finish(const std::map<std::int64_t, std::string>& states, const RepositoryLinks& links,
              const Cell& report) {
    Table parts = read_parts(database_);
    std::erase_if(parts.rows, [&](const std::vector<Cell>& row) {
      const auto block = charted_.find(std::get<std::int64_t>(row[1]) / kRunsInTile);
      return report != Cell() && report != row[1] &&
             (block == charted_.end() || !block->second.contains(std::get<std::int64_t>(row[0])));
    });
    Table tiles{{"key", "parts", "tiles"}};
    for (const auto& [block, runs] : charted_) tiles.rows.push_back(add_tiles(block, runs, states));
    Table folders{{"key", "folder"}};
    for (const Piece& piece : pieces_) folders.rows.push_back({piece.key, piece.folder()});
    return {pieces_, data_script("index", {{"report", report},
                                           {"commit_link", links.commit},
                                           {"range_link", links.range},
                                           {"cases_in_tile", kCasesInTile},
                                           {"parts", parts},
                                           {"machines", read_machines(database_)},
                                           {"timelines", timelines_},
                                           {"blocks", tiles},
                                           {"folders", folders}})};
  }

 private:
  using Numbers = std::map<std::int64_t, std::int64_t>;  // These are those of runs, by part.

  // Returns the block's row in the index.
  std::vector<Cell> add_tiles(std::int64_t block, const Numbers& runs,
                              const std::map<std::int64_t, std::string>& states) {
    std::vector<std::int64_t> parts;
    std::string state;
    std::int64_t count = 0;
    for (const auto& [part, number] : runs) {
      parts.push_back(part);
      state += fmt::format("{}{}", part, states.contains(number) ? states.at(number) : "");
      count = std::max(count, last_case_of(database_, part) / kCasesInTile + 1);
    }
    const std::string key = fmt::format("points-{}", block);
    add(key, state, [parts, count](Database& database) {
      std::vector<Table> tiles(static_cast<std::size_t>(count));
      for (const std::int64_t part : parts) {
        Table points = read_points(database, part);
        for (Table& tile : tiles) tile.columns = points.columns;
        for (std::vector<Cell>& row : points.rows) {
          // A run that is still going may have gained cases since the site was planned.
          const std::int64_t tile = std::get<std::int64_t>(row[0]) / kCasesInTile;
          if (tile < count) tiles.begin()[tile].rows.push_back(std::move(row));
        }
      }
      Data data;
      for (Table& tile : tiles) {
        const std::string name = std::to_string(data.size());
        data[name].emplace_back("points", std::move(tile));
      }
      return data;
    });
    return {key, fmt::to_string(fmt::join(parts, " ")), count};
  }

  Database& database_;
  std::vector<Piece> pieces_;
  std::map<std::int64_t, Numbers> charted_;
  Table timelines_{{"key", "head", "subject", "branch", "compiler", "machine", "parts"}};
};

}  // namespace

std::string Piece::folder() const {
  static const std::string version = hash_text(page_around(""));
  return fmt::format("{}-{:.12}", key, hash_text(version + state));
}

Site plan_site(Database& database, const RepositoryLinks& links) {
  const auto ancestry = read_ancestry(database);
  const std::map<std::int64_t, std::string> states = read_run_states(database);
  const std::string waivers = read_waiver_state(database);
  const auto state_where = [&](const auto& counts) {
    std::string state = waivers;
    for (const RunHeading& run : ancestry->runs())
      state += counts(run) ? states.at(run.number) : "";
    return state;
  };
  Planner planner(database);
  for (const Lineage& lineage : lineages_of_branches(ancestry, kBranchDays)) {
    const std::string state =
        state_where([&](const RunHeading& run) { return lineage.contains(run.id); });
    for (const Timeline& outline : read_outlines(database, lineage))
      planner.add_timeline(lineage.head(), outline, runs_for(outline, kSearchedPoints), state);
    planner.add(fmt::format("findings-{}", lineage.head().id), state,
                [head = lineage.head().id](Database& own) {
                  // An ancestry keeps a cache, so threads must not share one.
                  return Planner::Data{
                      {"all", finding_data(read_standing_findings(own, read_lineage(own, head)))}};
                });
  }
  std::set<std::string> libraries;
  for (const RunHeading& run : ancestry->runs()) libraries.insert(run.library);
  planner.add_cases({libraries.begin(), libraries.end()},
                    state_where([](const RunHeading& /*run*/) { return true; }));
  for (const auto& [number, state] : states) {
    const auto read = [number = number](Database& own) {
      Run run = read_as_it_ended(own, read_ancestry(own), number);
      run.strictness = Strictness();
      return run;
    };
    planner.add_run(number, state, read, {});
  }
  return planner.finish(states, links, {});
}

std::string report_page(Database& database, const Run& run, const Invocation& invocation,
                        const RepositoryLinks& links) {
  Planner planner(database);
  Values libraries;
  for (const RunInfo& part : parts_of(run)) {
    libraries.push_back(part.build.library);
    const Lineage lineage = read_lineage(database, part.id);
    for (Timeline& outline : read_outlines(database, lineage)) {
      if (!outline.end_with(part.number)) continue;
      outline.keep_last(std::min(runs_for(outline, kReportedPoints), kMostReportedRuns));
      planner.add_timeline(lineage.head(), outline, outline.runs.size(), "");
    }
  }
  planner.add_cases(libraries, "");
  planner.add_run(
      run.info.number, "", [&](Database& /*database*/) { return run; }, invocation);
  const Site site = planner.finish({}, links, run.info.number);
  std::string scripts = site.index;
  for (const Piece& piece : site.pieces) {
    for (const auto& [name, script] : piece.make(database)) scripts += script;
  }
  const Headline line = headline(run, summarise(run));
  return page_around(scripts, line.word + "  " + line.sentences());
}

}  // namespace opbench::results
