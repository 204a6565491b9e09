#include "harness/plan/versions.h"

#include "harness/system/machine.h"
#include "results/store/archive.h"
#include "results/store/inputs.h"
#include "results/store/reader.h"

namespace opbench::harness {

using results::Input;

StoredVersions::StoredVersions(Database& database, const Subject& subject, bool trusts_others)
    : database_(database), subject_(subject), trusts_others_(trusts_others), sorter_(subject, {}) {}

const std::vector<Dependency>& StoredVersions::dependencies_of(std::int64_t run) {
  if (!dependencies_.contains(run)) dependencies_[run] = read_dependencies(database_, run);
  return dependencies_[run];
}

StoredVersions::Stored StoredVersions::read(const BuildFile& file, const Source& first,
                                            const Source& latest) {
  // If the build was not watched, the last run that found it as fast stands in.
  const Source& source = first.list.empty() && !latest.list.empty() ? latest : first;
  Stored stored{{{read_inputs(database_, source.list), number_of(database_, source.run)}},
                !source.list.empty()};
  const results::Inputs later = read_inputs(database_, latest.list);
  // Operator libraries are timed much sooner in one process, which has one version of a library.
  std::ranges::copy_if(later, std::back_inserter(stored.version.cleared), [&](const Input& input) {
    return !subject_.artifact.runs_apart && results::is_of_the_system(input.path);
  });
  const bool is_trusted = trusts_others_ || is_own_run(database_, source.run, this_account());
  stored.version.copy_of = [archive = results::Archive(database_.file()).inputs(), is_trusted,
                            copies = copies_](const std::string& hash) {
    if (is_trusted && !copies->contains(hash))
      (*copies)[hash] = archive.problem(hash).empty() ? archive.path(hash) : "";
    return is_trusted ? copies->at(hash) : "";
  };

  std::set<std::string> followed;
  for (const results::Inputs* inputs : {&std::as_const(stored.version.reference.inputs), &later}) {
    for (const Input& input : *inputs) followed.insert(input.hash);
  }
  std::vector<Dependency> rest;
  for (const std::int64_t run : std::set{first.run, latest.run}) {
    for (const Dependency& one : dependencies_of(run)) {
      if (!followed.contains(one.hash) &&
          run == (results::is_of_the_system(one.path) ? latest.run : first.run))
        rest.push_back(one);
    }
  }
  // Of a run that was not watched, only what it loaded at its start is known.
  results::Inputs& inputs = stored.version.reference.inputs;
  for (const Dependency& one : rest) {
    if (find_named(file.libraries, one.name) == nullptr && !results::is_of_the_system(one.path) &&
        std::filesystem::is_regular_file(one.path))
      insert_input(inputs, {watched_path(one.path), Input::Kind::kCode, one.hash});
  }
  stored.changes = find_changes(rest, number_of(database_, latest.run),
                                subject_.artifact.dependencies, file.libraries);
  return stored;
}

results::BlindSpot StoredVersions::add(const Case& c, const BuildFile& file, const Source& first,
                                       const Source& latest) {
  std::shared_ptr<const Stored>& stored =
      by_source_[{std::to_string(first.run), first.list, std::to_string(latest.run), latest.list}];
  if (!stored) stored = std::make_shared<const Stored>(read(file, first, latest));
  by_case_[c.name] = stored;
  return stored->changes;
}

bool StoredVersions::is_plain(const std::string& list) {
  const auto is_as_it_was = [&](const Input& input) {
    return results::is_of_the_system(input.path) && sorter_.hash_of(input.path) == input.hash;
  };
  if (!plain_lists_.contains(list))
    plain_lists_[list] =
        !list.empty() && std::ranges::all_of(read_inputs(database_, list), is_as_it_was);
  return plain_lists_[list];
}

// For a run that was not watched, today's data must do. Any further code may have changed.
VersionOf StoredVersions::versions() const {
  return [by_case = by_case_](const Case& c, const results::Inputs& today, Sorter& /*sorter*/) {
    if (!by_case.contains(c.name)) return Version();
    const Stored& stored = *by_case.at(c.name);
    Version version = stored.version;
    for (const Input& input : today) {
      if (!stored.is_recorded && input.kind == Input::Kind::kData)
        insert_input(version.reference.inputs, input);
    }
    return version;
  };
}

}  // namespace opbench::harness
