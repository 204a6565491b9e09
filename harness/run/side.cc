#include "harness/run/side.h"

#include <fmt/format.h>

#include "harness/cases/membership.h"
#include "harness/cases/words.h"
#include "harness/run/shelf.h"
#include "harness/system/install.h"
#include "harness/system/machine.h"
#include "results/store/reader.h"
#include "results/store/schema.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

Side library_side(const fs::path& file, const RunRequest& request) {
  const Contender contender = load_contender(file, request.workers);
  return {file, contender.build, contender};
}

Side stored_side(results::Database& database, std::int64_t number, const RunRequest& request) {
  const results::Run run = read_run(database, number);
  if (run.info.is_imported())
    throw InputError(fmt::format(
        "run {} was imported, so there is no build to time; `opbench check` and `history` judge it",
        number));
  Side side{.name = std::to_string(number), .build = run.info.build, .run = run.info};
  for (const results::CaseResult& result : run.cases) {
    if (result.time_ns) side.timed[result.name] = result;
  }
  Pairing archived = Shelf(database, this_account(), request.trust_archive).fetch(side.build.hash);
  side.blind_spot = archived.blind_spot;
  if (!archived.file) return side;
  for (const results::Dependency& needed : run.info.dependencies)
    archived.file->needs.push_back(needed.path);
  try {
    side.contender =
        make_contender(archived.file->path, Worker(*archived.file, request.workers).description());
    side.blind_spot = describe_changes(run.info.dependencies, number, side.contender->dependencies);
  } catch (const InputError& error) {
    side.blind_spot = error.what();
  }
  return side;
}

}  // namespace

bool Side::has(const Axes& axes) const {
  return contender ? offers(contender->description, axes) : timed.contains(case_name(axes));
}

Side find_side(const std::string& word, const RunRequest& request) {
  std::optional<std::int64_t> number = parse_number<std::int64_t>(word);
  if (!number && fs::exists(word) && !fs::is_directory(word)) return library_side(word, request);
  if (word == "builtin") return library_side(builtin_library(), request);
  if (number || fs::exists(request.database)) {
    auto database = open_database(request.database, results::Database::Access::kRead);
    if (!number) number = find_labelled_run(database, word);
    if (number) return stored_side(database, *number, request);
  }
  throw InputError(
      fmt::format("\"{}\" is neither a library's file nor the number or label of a run in {}", word,
                  request.database.string()));
}

}  // namespace opbench::harness
