#include "harness/plan/side.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/plan/archive.h"
#include "harness/system/install.h"
#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

Side side_of_file(const fs::path& file, const RunRequest& request) {
  auto subject = open_subject({file}, request.schedule.processes);
  const results::Build build = subject->artifact.build;
  return {file, build, std::move(subject)};
}

Side stored_side(Database& database, std::int64_t number, const RunRequest& request) {
  const results::Run run = read_run(database, number);
  if (run.info.is_imported())
    throw InputError(fmt::format(
        "run {} was imported, so there is no build to time; `opbench check` and `history` judge it",
        number));
  Side side{.name = std::to_string(number), .build = run.info.build, .run = run.info};
  for (const CaseResult& result : run.cases) {
    if (result.value) side.timed[result.name] = result;
  }
  for (const results::Decision& decision : run.decisions) {
    if (decision.verdict == results::Ruling::kWrong)
      side.wrong_decisions[decision.name] = decision.threads_used;
  }
  Pairing archived = find_archived(database, side.build.hash, request.trust_archive);
  side.blind_spot = archived.blind_spot;
  if (!archived.file) return side;
  for (const results::Dependency& needed : run.info.dependencies)
    archived.file->needs.push_back(needed.path);
  try {
    side.subject = open_subject(*archived.file, request.schedule.processes);
    side.blind_spot =
        find_changes(run.info.dependencies, number, side.subject->artifact.dependencies);
  } catch (const InputError& error) {
    side.blind_spot = {error.what(), Gap::kBaseline};
  }
  return side;
}

fs::path folder_of(const Side& side) {
  return fs::canonical(fs::absolute(side.name).parent_path());
}

// Returns the shared libraries outside the system's folders that both sides load from one file.
std::vector<results::Dependency> loaded_by_both(const Side& first, const Side& second) {
  std::vector<results::Dependency> found;
  for (const results::Dependency& ours : first.subject->artifact.dependencies) {
    const auto is_it = [&](const results::Dependency& theirs) {
      return fs::equivalent(ours.path, theirs.path);
    };
    if (!ours.is_of_the_system() &&
        std::ranges::any_of(second.subject->artifact.dependencies, is_it))
      found.push_back(ours);
  }
  return found;
}

// The loader takes a library that is loaded already before it searches RUNPATH.
void prefer_own_copies(Side& side, const std::vector<results::Dependency>& common,
                       const ProcessOptions& workers) {
  BuildFile file{side.name, side.subject->artifact.file.needs};
  for (const results::Dependency& dependency : common) {
    const fs::path own = folder_of(side) / dependency.name;
    for (std::string& needed : file.needs) {
      if (fs::is_regular_file(own) && fs::equivalent(needed, dependency.path)) needed = own;
    }
  }
  if (file.needs != side.subject->artifact.file.needs) side.subject = open_subject(file, workers);
}

}  // namespace

results::BlindSpot separate_dependencies(Side& base, Side& candidate,
                                         const ProcessOptions& workers) {
  if (base.run || candidate.run || fs::equivalent(base.name, candidate.name)) return {};
  const std::vector<results::Dependency> common = loaded_by_both(base, candidate);
  for (Side* side : {&base, &candidate}) prefer_own_copies(*side, common, workers);
  results::BlindSpot spot;
  for (const results::Dependency& dependency : loaded_by_both(base, candidate)) {
    const auto lies_in = [&](const Side& side) {
      return *fs::canonical(dependency.path).lexically_relative(folder_of(side)).begin() != "..";
    };
    // It is the code under test if it belongs to one build, or if nothing else differs.
    const bool is_code =
        base.build.hash == candidate.build.hash || lies_in(base) != lies_in(candidate);
    spot = {"both sides load " + dependency.path, is_code ? Gap::kDependency : Gap::kSystem};
    if (is_code) break;
  }
  return spot;
}

bool Side::has(const Case& c) const { return subject ? subject->has(c) : timed.contains(c.name); }

Side find_side(const std::string& word, const RunRequest& request) {
  std::optional<std::int64_t> number = parse_number<std::int64_t>(word);
  if (!number && fs::exists(word) && !fs::is_directory(word)) return side_of_file(word, request);
  if (word == "builtin") return side_of_file(builtin_library(), request);
  if (number || fs::exists(request.database)) {
    auto database = open_database(request.database, Database::Access::kRead);
    if (!number) number = find_labelled_run(database, word);
    if (number) return stored_side(database, *number, request);
  }
  throw InputError(
      fmt::format("\"{}\" is neither a library's file nor the number or label of a run in {}", word,
                  request.database.string()));
}

}  // namespace opbench::harness
