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

}  // namespace

// Without an archive there is no earlier night to mistake for this one.
void begin_attempt(const std::filesystem::path& database, const std::string& library) {
  const std::ofstream mark(mark_of(database, library));
}

void end_attempt(const std::filesystem::path& database, const std::string& library) {
  std::filesystem::remove(mark_of(database, library));
}

void check_attempts(Database& database, const std::string& library) {
  for (const results::RunHeading& run : read_headings(database, "", library)) {
    if (!exists(mark_of(database.file(), run.library))) continue;
    throw std::runtime_error(fmt::format(
        "the latest run of {} has stored nothing, as when a disk is full; repeat `opbench run`, or "
        "see the one before with `opbench check {}`",
        run.library, run.number));
  }
}

}  // namespace opbench::harness
