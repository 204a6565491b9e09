#include "harness/plan/lost.h"

#include <unistd.h>

#include <fmt/format.h>

#include "harness/plan/archive.h"
#include "results/report/findings.h"
#include "results/report/units.h"
#include "results/store/baselines.h"
#include "results/store/cases.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// A file that is not ours to use, or is no database, holds no baselines of ours.
bool has_baselines_in(const fs::path& file, const RunInfo& run) try {
  if (access(file.c_str(), W_OK) != 0) return false;
  Database database = open_migrated(file, Database::Access::kRead);
  return has_any_baseline(database, run.build.library);
} catch (const InputError&) {
  return false;
}

// Two programs may share the names of a few benchmarks by chance.
std::string find_former_name(Database& database, const RunInfo& run,
                             const std::vector<Group>& groups) {
  const std::vector<Case> cases = cases_of(groups);
  for (const std::string& name : programs_with_baselines(database)) {
    std::set<std::string> theirs;
    for (const auto& entry : read_cases(database, name)) theirs.insert(entry.second.name);
    const auto known = static_cast<std::size_t>(
        std::ranges::count_if(cases, [&](const Case& c) { return theirs.contains(c.name); }));
    if (known == 0 || 2 * known < std::min(cases.size(), theirs.size())) continue;
    return fmt::format(
        "{} has no baselines, but {} has them for {} of its cases; add `{}` if it is that program, "
        "or `{}` once if it is another",
        run.build.library, name, known, trim(results::option("name", name)),
        trim(results::option("name", run.build.library)));
  }
  return "";
}

}  // namespace

std::string find_baselines_elsewhere(const RunRequest& request, const RunInfo& run) {
  if (!request.is_database_default || has_baselines_in(request.database, run)) return "";
  for (fs::path place :
       {fs::current_path() / request.database, fs::current_path() / run.library_path}) {
    // The search ends at the top of a checkout.
    for (place = place.lexically_normal(); place.has_relative_path() && !exists(place / ".git");) {
      place = place.parent_path();
      if (!has_baselines_in(place / request.database, run)) continue;
      const std::string file = fs::proximate(place / request.database);
      return fmt::format(
          "{} has no baselines here, but has them in {}; add `{}` to use those, or `{}` once to "
          "start afresh",
          run.build.library, file, trim(results::option("db", file)),
          trim(results::option("db", request.database)));
    }
  }
  return "";
}

std::string find_lost_baselines(Database& database, const RunInfo& run,
                                const std::vector<Group>& groups) {
  if (has_orphans(database)) {
    return fmt::format(
        "{0}.libraries holds builds that {0} does not know, so their baselines were lost; restore "
        "the database, or start afresh with `opbench prune{1}`",
        database.file().filename().string(), results::option("db", database.file()));
  }
  const bool is_named_by_its_file = run.subject.option == "program" && run.subject.name.empty();
  return is_named_by_its_file ? find_former_name(database, run, groups) : "";
}

}  // namespace opbench::harness
