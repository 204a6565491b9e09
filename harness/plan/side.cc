#include "harness/plan/side.h"

#include <algorithm>

#include <fmt/format.h>

#include "harness/code/elf.h"
#include "harness/plan/archive.h"
#include "harness/plan/versions.h"
#include "harness/subjects/kind.h"
#include "harness/system/install.h"
#include "results/exchange/imported.h"
#include "results/gate/check.h"
#include "results/gate/imports.h"
#include "results/judge/summary.h"
#include "results/store/inputs.h"
#include "results/store/reader.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

Side side_of_results(const std::string& name, const RunInfo& info,
                     const std::vector<CaseResult>& cases) {
  Side side{.name = name, .build = info.build, .run = info};
  for (const CaseResult& result : cases) {
    if (result.gap != Gap::kVanished) side.timed[result.name] = result;
  }
  return side;
}

Side side_of_result_file(const std::string& file, const RunRequest& request) {
  const results::Imported imported = at(file + " is not a usable library, program or result file",
                                        [&] { return results::read_imported(file); });
  if (imported.is_partial) throw InputError(file + " is cut short, so some results are lost");
  for (const std::string& warning : imported.warnings)
    request.say(fmt::format("warning: {}: {}", file, warning));
  RunInfo info;
  info.suite = imported.file;
  info.git_commit = imported.commit;
  info.machine = imported.machine;
  info.build.library = imported.library;
  info.version = OPBENCH_VERSION;
  return side_of_results(file, info, imported.cases);
}

Side imported_side(Database& database, results::Run run) {
  auto samples = read_samples(database, run.info.id);
  for (CaseResult& c : run.cases) {
    if (samples.contains(c.name)) c.trials = {{.candidate = {c.threads_used, samples[c.name]}}};
  }
  return side_of_results(std::to_string(run.info.number), run.info, run.cases);
}

Side stored_side(Database& database, std::int64_t number, const RunRequest& request) {
  const std::int64_t id = find_part(database, number, request.target.options.name);
  const results::Run run = read_part(database, id);
  if (run.info.is_imported()) return imported_side(database, run);
  if (is_unpaired(run))
    throw InputError(fmt::format("run {} compared two results; name one of those", number));
  Side side{.name = std::to_string(number), .build = run.info.build, .run = run.info};
  for (const CaseResult& result : run.cases) {
    if (result.value) side.timed[result.name] = result;
  }
  for (const results::Decision& decision : run.decisions) {
    if (decision.verdict == results::Ruling::kWrong) side.wrong_decisions[decision.name] = decision;
  }
  Pairing archived = find_archived(database, side.build.hash, request.trust_archive);
  side.blind_spot = archived.blind_spot;
  if (!archived.file) return side;
  complete_build(*archived.file, run.info.dependencies);
  const BuildFile as_archived = *archived.file;
  // A build from before shared libraries were archived finds them where they were.
  const SubjectOptions& then = run.info.subject;
  const bool lacks_libraries = as_archived.libraries.empty() && then.option.empty();
  for (const Dependency& needed : run.info.dependencies) {
    if (lacks_libraries && !results::is_of_the_system(needed.path) && fs::exists(needed.path))
      archived.file->libraries.push_back(needed);
  }
  archived.file->origin = run.info.library_path;
  const SubjectOptions options = options_to_reopen(then, request.target.options);
  try {
    side.subject = open_subject(*archived.file, request.schedule.processes, options);
    side.subject->artifact.build = side.build;
    StoredVersions versions(database, *side.subject, request.trust_archive);
    std::map<std::string, std::string> lists = read_input_lists(database, id);
    for (const auto& [name, result] : side.timed) {
      const StoredVersions::Source source{id, lists[name]};
      const results::BlindSpot changes = versions.add({name}, as_archived, source, source);
      if (side.blind_spot.gap != Gap::kDependency) side.blind_spot = changes;
    }
    side.versions = versions.versions();
  } catch (const InputError& error) {
    side.blind_spot = {error.what(), Gap::kBaseline};
  }
  return side;
}

// Returns the shared libraries of their own that both sides load from one file.
std::vector<Dependency> loaded_by_both(const Side& first, const Side& second) {
  std::vector<Dependency> found;
  for (const Dependency& ours : first.subject->artifact.file.libraries) {
    const auto is_it = [&](const Dependency& theirs) {
      return fs::equivalent(ours.path, theirs.path);
    };
    if (!results::is_installed(ours.path) &&
        std::ranges::any_of(second.subject->artifact.file.libraries, is_it))
      found.push_back(ours);
  }
  return found;
}

// These come with the tools, and are nobody's code under test.
bool is_runtime(const Dependency& dependency) {
  return contains({"libbenchmark", "libbenchmark_main", "libCatch2", "libCatch2Main", "libc++",
                   "libc++abi", "libgcc_s", "libgomp", "libomp", "libstdc++"},
                  split(dependency.name, ".")[0]);
}

void prefer_own_copies(Side& side, const std::vector<Dependency>& common,
                       const RunRequest& request) {
  BuildFile file{side.file};
  for (const Dependency& dependency : common) {
    const fs::path own = folder_of(side) / dependency.name;
    if (fs::is_regular_file(own) && !fs::equivalent(own, dependency.path))
      file.libraries.push_back({dependency.name, own});
  }
  if (file.libraries.empty()) return;
  side.subject = open_subject(file, request.schedule.processes, request.target.options);
  side.build = side.subject->artifact.build;
}

}  // namespace

fs::path folder_of(const Side& side) {
  return fs::canonical((fs::absolute(side.file) / "..").lexically_normal());
}

results::BlindSpot separate_dependencies(Side& base, Side& candidate, const RunRequest& request) {
  if (base.run || candidate.run || fs::equivalent(base.file, candidate.file)) return {};
  const std::vector<Dependency> common = loaded_by_both(base, candidate);
  for (Side* side : {&base, &candidate}) prefer_own_copies(*side, common, request);
  results::BlindSpot spot;
  for (const results::Dependency& dependency : loaded_by_both(base, candidate)) {
    if (is_runtime(dependency)) continue;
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

Side side_of_file(const fs::path& file, const RunRequest& request, const std::string& python) {
  SubjectOptions stated = request.target.options;
  if (!python.empty()) stated.python = python;
  auto subject = open_subject({file}, request.schedule.processes, stated);
  const results::Build build = subject->artifact.build;
  return {python.empty() ? file.string() : python, file, build, std::move(subject)};
}

Side find_side(const std::string& word, const RunRequest& request) {
  if (!request.target.options.option.empty())
    return side_of_file(request.target.subject, request, word);
  std::optional<std::int64_t> number = parse_number<std::int64_t>(word);
  const SubjectOptions& stated = request.target.options;
  const fs::path file = stated.kind == "command" ? find_command(word) : fs::path(word);
  if (!number && exists(file)) {
    if (!kind_of(file, {.kind = stated.kind}).empty() || !ElfFile(file).architecture.empty())
      return side_of_file(file, request);
    if (!is_directory(file)) return side_of_result_file(word, request);
  }
  if (word == "builtin") return side_of_file(builtin_library(), request);
  if (number || fs::exists(request.database)) {
    auto database = open_database(request.database, Database::Access::kRead);
    if (!number) number = find_labelled_run(database, word);
    if (number) return stored_side(database, *number, request);
  }
  throw InputError(fmt::format("\"{}\" is neither a file nor the number or label of a run in {}",
                               word, request.database.string()));
}

}  // namespace opbench::harness
