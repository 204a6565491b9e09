#include "harness/explain/stored_pairs.h"

#include <fmt/format.h>

#include "harness/plan/archive.h"
#include "harness/plan/versions.h"
#include "results/gate/baselines.h"
#include "results/store/ancestry.h"
#include "results/store/builds.h"
#include "results/store/cases.h"
#include "results/store/inputs.h"

namespace opbench::harness {

StoredPairs::StoredPairs(const RunRequest& request, Database& database, const RunInfo& run)
    : request_(request), database_(database), run_(run), lineage_(read_lineage(database, run.id)) {
  if (run.build.hash.empty())
    throw InputError(fmt::format("run {} has imported results, and no build to run", run.number));
  request_.target.options = {.name = run.build.library,
                             .arguments = request.target.options.arguments};
  side_ = find_side(std::to_string(run.number), request_);
  if (!side_.subject) throw InputError(side_.blind_spot.cause);
}

results::Build StoredPairs::baseline_of(const CaseResult& stored) const {
  return read_build(database_, stored.baseline);
}

// The archive does not know a base's interpreter or its folder. So a base that is still where it
// was is opened there. Returns null for any other.
const Side* StoredPairs::compared_base(const std::string& hash) {
  if (!run_.compared || run_.compared->base.starts_with(kCommitPrefix) ||
      !subject().artifact.runs_apart)
    return nullptr;
  const bool has_interpreters = run_.compared->candidate == run_.subject.python;
  if (!base_) {
    RunRequest request = request_;
    request.target.subject = run_.library_path;
    request.target.options = subject().stated_options;
    request.target.options.option = has_interpreters ? "program" : "";
    try {
      base_ = find_side(run_.compared->base, request);
    } catch (const InputError& error) {
      if (has_interpreters)
        throw InputError(std::string("its base cannot be run: ") + error.what());
      base_.emplace();
    }
  }
  return base_->subject && (base_->build.hash == hash || has_interpreters) ? &*base_ : nullptr;
}

// Gives the record its baseline's file, and returns the versions of that one's inputs.
VersionOf StoredPairs::complete(const CaseResult& stored, results::CaseRecord& record) {
  const Side* base = compared_base(stored.baseline);
  if (base != nullptr && base->build.hash == stored.baseline) {
    record.pairing = pair_builds(base->subject->artifact, subject().artifact);
    if (base->run) return base->versions;
    return versions_in(folder_of(*base), folder_of({.name = "", .file = run_.library_path}));
  }
  if (!archived_.contains(stored.baseline))
    archived_[stored.baseline] = find_archived(database_, stored.baseline, request_.trust_archive);
  const Pairing& archived = archived_[stored.baseline];
  if (!archived.file) throw InputError("its baseline cannot be run: " + archived.blind_spot.cause);
  BuildFile file = *archived.file;
  if (base != nullptr) file.interpreter = base->subject->artifact.file.interpreter;
  StoredVersions versions(database_, subject(), request_.trust_archive);
  std::vector<results::Move> moves;
  if (!run_.compared && subject().artifact.runs_apart) {
    moves = read_moves(database_, lineage_, find_case(database_, run_.build.library, stored.name),
                       read_renamed(database_, lineage_));
  }
  std::erase_if(moves, [&](const results::Move& move) {
    return move.run == run_.id || hash_of_build(database_, move.build_id) != stored.baseline;
  });
  if (!moves.empty()) {
    const StoredVersions::Source source{moves.back().run, moves.back().inputs};
    complete_build(file, versions.dependencies_of(source.run), subject().artifact.file.libraries);
    versions.add(record.baseline_id(), file, source, source);
  }
  record.pairing = pair_builds({baseline_of(stored), file}, subject().artifact);
  return versions.versions();
}

const results::CaseRecord& StoredPairs::record_of(const CaseResult& stored) {
  if (records_.contains(stored.name)) return records_.at(stored.name);
  const auto former = find_former_case(database_, lineage_, stored.name, stored.baseline);
  GroupRecord group{{{{stored.name, stored.params}, {.former = former}}}};
  results::CaseRecord& record = group.cases[0];
  const VersionOf versions = complete(stored, record);
  record.pairing.threshold = stored.threshold;
  record.pairing.former = former;
  if (subject().artifact.runs_apart) {
    record.pairing.apart = true;
    const InputPlan plan{versions, side_.versions, read_outputs(database_, run_.build.library)};
    trackers_.emplace_back(subject(), plan, request_.schedule.processes).prepare(group);
  }
  return records_[stored.name] = record;
}

}  // namespace opbench::harness
