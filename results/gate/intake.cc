#include "results/gate/intake.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "results/exchange/appended.h"
#include "results/store/cases.h"
#include "results/store/imports.h"
#include "results/store/reader.h"

namespace opbench::results {
namespace {

auto timings_in(const std::vector<CaseResult>& cases) {
  std::map<std::string, std::pair<double, std::string>> timings;
  for (const CaseResult& c : cases) {
    if (c.value) timings[c.name] = {*c.value, c.route};
  }
  return timings;
}

Intake restate(Database& database, std::int64_t run, const Imported& imported) {
  const Run stored = read_stored_run(database, run);
  const auto before = timings_in(stored.cases);
  const auto after = timings_in(imported.cases);
  if (before == after) return {run, Intake::Outcome::kKnown};

  // An acceptance follows its row, which is known by its time.
  std::map<double, std::string> names;
  for (const auto& [name, timing] : after) names.emplace(timing.first, name);
  std::map<std::string, std::string> moves;
  for (const auto& [name, timing] : before) {
    const bool stays = after.contains(name) && after.at(name).first == timing.first;
    if (!stays && names.contains(timing.first)) moves[name] = names[timing.first];
  }
  replace_results(database, run, stored.info.build.library, imported.cases);
  move_acceptances(database, run, stored.info.build.library, moves);
  return {run, Intake::Outcome::kRestated, {run}};
}

// The rows of one stem were stored as "STEM", "STEM #2" and so on. Only their order tells which is
// which, so they are carried over from the latest runs, for as long as their number is the same.
void carry_over(Database& database, const Imported& imported, const std::string& stem,
                const Values& names, Intake& intake) {
  const std::string& library = imported.library;
  const std::string machine = imported.machine.kind();
  const auto has_parameters = [&](const std::string& name) {
    return name.starts_with(stem + " (");
  };
  if (std::ranges::none_of(names, has_parameters) || find_case(database, library, stem) == 0 ||
      has_imported_prefix(database, library, machine, stem + " ("))
    return;
  const auto former = [&](std::size_t i) {
    return i == 0 ? stem : fmt::format("{} #{}", stem, i + 1);
  };
  for (const std::int64_t run : latest_imports(database, library, machine)) {
    std::size_t count = 0;
    while (has_imported_case(database, run, library, former(count))) ++count;
    if (count == 0) continue;
    if (count != names.size()) {
      intake.warnings.push_back(fmt::format(
          "run {} has {} rows of \"{}\" without their parameters, and this file has {}; import the "
          "earlier files again to carry their history over",
          run, count, stem, names.size()));
      return;
    }
    if (intake.changed.insert(run).second) forget_verdicts(database, run);
    for (std::size_t i = 0; i < count; ++i)
      rename_result(database, run, library, former(i), names[i]);
    if (count > 1 && intake.warnings.empty()) {
      intake.warnings.emplace_back(
          "stored rows without parameters are matched with this file's by their order; if that has "
          "ever changed, import the earlier files again");
    }
  }
}

}  // namespace

Intake take_in(Database& database, const Imported& imported, const std::string& version) {
  for (const std::string& uuid : {imported.uuid, imported.former_uuid}) {
    if (const auto run = find_run(database, uuid)) return restate(database, *run, imported);
  }
  Intake intake;
  std::map<std::string, Values> stems;
  for (std::size_t i = 0; i < imported.stems.size(); ++i)
    stems[imported.stems[i]].push_back(imported.cases[i].name);
  for (const auto& [stem, names] : stems) carry_over(database, imported, stem, names, intake);
  for (const std::int64_t run : intake.changed) renew_noise_sample(database, run);

  const auto add = [&](const Imported& run) {
    const auto known = find_run(database, run.uuid);
    intake.run = known ? *known : store_imported(database, run, version);
    intake.outcome = known ? Intake::Outcome::kKnown : Intake::Outcome::kAdded;
    if (!known) intake.changed.insert(intake.run);
  };
  const auto is_stored = [&](const std::string& uuid) {
    return find_run(database, uuid).has_value();
  };
  if (imported.appended.empty()) {
    add(imported);
  } else {
    std::ranges::for_each(appended_runs(imported, is_stored), add);
  }
  return intake;
}

}  // namespace opbench::results
