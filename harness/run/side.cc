#include "harness/run/side.h"

#include <algorithm>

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
  for (const results::Decision& decision : run.decisions) {
    if (decision.verdict == results::Ruling::kWrong)
      side.wrong_decisions[decision.name] = decision.threads_used;
  }
  Pairing archived = Shelf(database, this_account(), request.trust_archive).fetch(side.build.hash);
  side.blind_spot = {archived.blind_spot, archived.gap};
  if (!archived.file) return side;
  for (const results::Dependency& needed : run.info.dependencies)
    archived.file->needs.push_back(needed.path);
  try {
    side.contender =
        make_contender(archived.file->path, Worker(*archived.file, request.workers).description());
    side.blind_spot = find_changes(run.info.dependencies, number, side.contender->dependencies);
  } catch (const InputError& error) {
    side.blind_spot = {error.what(), results::Gap::kBaseline};
  }
  return side;
}

fs::path folder_of(const Side& side) {
  return fs::canonical(fs::absolute(side.name).parent_path());
}

// The shared libraries outside the system's folders that are one file for both.
std::vector<results::Dependency> loaded_by_both(const Side& first, const Side& second) {
  std::vector<results::Dependency> found;
  for (const results::Dependency& ours : first.contender->dependencies) {
    const auto is_it = [&](const results::Dependency& theirs) {
      return fs::equivalent(ours.path, theirs.path);
    };
    if (!ours.is_of_the_system() && std::ranges::any_of(second.contender->dependencies, is_it))
      found.push_back(ours);
  }
  return found;
}

// The loader takes a library that is loaded already before it searches RUNPATH.
void prefer_own_copies(Side& side, const std::vector<results::Dependency>& common,
                       const WorkerOptions& workers) {
  LibraryFile file{side.name, false, side.contender->file.needs};
  for (const results::Dependency& dependency : common) {
    const fs::path own = folder_of(side) / dependency.name;
    for (std::string& needed : file.needs) {
      if (fs::is_regular_file(own) && fs::equivalent(needed, dependency.path)) needed = own;
    }
  }
  if (file.needs != side.contender->file.needs)
    side.contender = make_contender(side.name, Worker(file, workers).description());
}

}  // namespace

BlindSpot separate_dependencies(Side& base, Side& candidate, const WorkerOptions& workers) {
  if (base.run || candidate.run || fs::equivalent(base.name, candidate.name)) return {};
  const std::vector<results::Dependency> common = loaded_by_both(base, candidate);
  for (Side* side : {&base, &candidate}) prefer_own_copies(*side, common, workers);
  BlindSpot spot;
  for (const results::Dependency& dependency : loaded_by_both(base, candidate)) {
    const auto lies_in = [&](const Side& side) {
      return *fs::canonical(dependency.path).lexically_relative(folder_of(side)).begin() != "..";
    };
    // It is the code under test if it belongs to one build, or if nothing else differs.
    const bool is_code =
        base.build.hash == candidate.build.hash || lies_in(base) != lies_in(candidate);
    spot = {"both sides load " + dependency.path,
            is_code ? results::Gap::kDependency : results::Gap::kSystem};
    if (is_code) break;
  }
  return spot;
}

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
