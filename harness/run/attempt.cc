#include "harness/run/attempt.h"

#include <fstream>

#include <fmt/format.h>

#include "results/store/archive.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

std::filesystem::path mark_of(const std::filesystem::path& database, const std::string& library) {
  return results::Archive(database).folder() /
         fmt::format("{:.16}.attempt", results::hash_text(library));
}

// Returns each mark, with the latest run that its library has stored.
auto attempts_in(Database& database) {
  std::map<std::filesystem::path, std::optional<results::RunHeading>> attempts;
  std::error_code absent;
  for (const std::filesystem::path& file :
       std::filesystem::directory_iterator(results::Archive(database.file()).folder(), absent)) {
    if (file.extension() == ".attempt") attempts.try_emplace(file);
  }
  if (attempts.empty()) return attempts;
  for (const results::RunHeading& run : read_headings(database)) {
    const auto found = attempts.find(mark_of(database.file(), run.library));
    if (found != attempts.end() && !found->second) found->second = run;
  }
  return attempts;
}

}  // namespace

// Without a database there is no earlier night to mistake for this one.
void begin_attempt(const std::filesystem::path& database, const std::string& library) {
  std::error_code full;
  if (exists(database)) create_directory(results::Archive(database).folder(), full);
  const std::ofstream mark(mark_of(database, library));
}

void end_attempt(Database& database, const std::string& library) {
  for (const auto& [mark, run] : attempts_in(database)) {
    if (!run || run->library == library) remove(mark);
  }
}

void check_attempts(Database& database, const std::string& library) {
  for (const auto& [mark, run] : attempts_in(database)) {
    if (!library.empty() && mark != mark_of(database.file(), library)) continue;
    throw std::runtime_error(fmt::format(
        "the latest run{} has stored nothing, as when it is refused or a disk is full; repeat "
        "`opbench run`, or see an earlier one with `opbench check {}`",
        run ? " of " + run->library : "", run ? std::to_string(run->number) : "RUN"));
  }
}

}  // namespace opbench::harness
