#include "harness/inputs/tracker.h"

#include "harness/subjects/artifact.h"

namespace opbench::harness {
namespace {

using results::Input;

// A change in the C library is the least of all causes.
void add_blind_spot(Pairing& pairing, results::BlindSpot spot) {
  const Gap known = pairing.blind_spot.gap;
  if (spot.gap != Gap::kNone && (known == Gap::kNone || known == Gap::kSystem))
    pairing.blind_spot = std::move(spot);
}

// A baseline that looks for a package or library, and did not find it in its day, must not now.
void hide_additions(const BuildFile& candidate, const BuildFile& baseline, Replayed& replayed) {
  for (const Dependency& added : candidate.libraries) {
    const auto was_in_it = [&](const Input& input) {
      return (input.path + '/').find('/' + added.name + '/') != std::string::npos;
    };
    if (replayed.reference.run == 0 || find_named(baseline.libraries, added.name) != nullptr ||
        added.name.ends_with(".dist-info") ||
        std::ranges::any_of(replayed.reference.inputs, was_in_it))
      continue;
    for (const char* rest : {"", "/__init__.py"})
      replayed.redirections.try_emplace(watched_path(added.origin) + rest, "/proc/absent");
  }
}

Values wanted_places(const Subject& subject) {
  Values places;
  for (const std::string& word : subject.stated_options.with) {
    const Dependency* package = find_named(subject.artifact.file.libraries, word);
    const std::filesystem::path path =
        package != nullptr ? package->origin
                           : path_of_wanted(word, subject.artifact.file.origin).string();
    places.insert(places.end(), {watched_path(path), weakly_canonical(path)});
  }
  return places;
}

}  // namespace

Tracker::Tracker(const Subject& subject, InputPlan plan, ProcessOptions options, Archiver archive)
    : subject_(subject),
      plan_(std::move(plan)),
      options_(std::move(options)),
      archive_(std::move(archive)),
      wanted_(wanted_places(subject)),
      sorter_(subject, plan_.outputs),
      listing_(sorter_.sort(subject.listing_uses, {})) {}

Watch& Tracker::watch_of(const BuildFile& file) {
  return watches_
      .try_emplace(file.identity(), subject_, file, options_, sorter_, [this] { free_gpu(); })
      .first->second;
}

void Tracker::archive(const results::Inputs& inputs) {
  results::Inputs added;
  for (const Input& input : inputs) {
    const auto holds_it = [&](const std::string& place) {
      return results::may_hold_secrets(input.path) ? input.path == place
                                                   : results::lies_in(input.path, place);
    };
    if (!archived_.contains(input.hash) &&
        (input.kind == Input::Kind::kCode || std::ranges::any_of(wanted_, holds_it)) &&
        sorter_.hash_of(input.path) == input.hash)
      archived_.insert(added.emplace_back(input).hash);
  }
  if (archive_ && !added.empty()) archive_(added);
}

// A warm cache spares a case the files that it was made from. So those count as long as the case
// reads a cache: what it read in an earlier run, and what the subject read as it was listed.
void Tracker::add_sources(const results::Inputs& recorded, Sighting& seen) {
  if (seen.caches.empty()) return;
  const BuildFile& build = subject_.artifact.file;
  for (const results::Inputs* inputs : {&recorded, &std::as_const(listing_.files.inputs)}) {
    for (Input input : *inputs) {
      const auto holds_it = [&](const Dependency& own) {
        return input.kind == Input::Kind::kCode &&
               results::lies_in(input.path, watched_path(own.origin));
      };
      if (results::is_of_the_system(input.path) || results::is_installed(input.path) ||
          seen.files.outputs.contains(input.path) || input.path == watched_path(build.origin) ||
          std::ranges::any_of(build.libraries, holds_it))
        continue;
      input.hash = sorter_.hash_of(input.path);
      if (!input.hash.empty()) insert_input(seen.files.inputs, input);
    }
  }
}

// The modes of a case use the same files, so only the one that users run is watched.
void Tracker::prepare(GroupRecord& group) {
  if (const Case& first = group.cases[0].id; is_on_gpu(first.params)) {
    if (!has_gpu_) {
      free_gpu();
      has_gpu_ = subject_.find_gpu({{first}}).problem.empty();
    }
    // The case will be skipped, and watching that would cost a process.
    if (!*has_gpu_) return;
  }
  const auto is_auto = [](const results::CaseRecord& c) { return c.id.params["mode"] == "auto"; };
  const auto found = std::ranges::find_if(group.cases, is_auto);
  results::CaseRecord& chosen = found == group.cases.end() ? group.cases[0] : *found;
  Watch& watch = watch_of(subject_.artifact.file);
  Sighting ours = watch.of(chosen.id, {});
  if (watch.is_forbidden()) {
    for (results::CaseRecord& c : group.cases)
      add_blind_spot(c.pairing, {"this system does not let opbench see which files a case uses",
                                 Gap::kUnwatched});
    return;
  }
  add_sources({}, ours);
  const results::UsedFiles today = ours.files;
  Replayed own;
  if (plan_.candidate)
    own = of_candidate_.put_in_place(plan_.candidate(chosen.id, today.inputs, sorter_), today);
  if (!own.redirections.empty()) ours = watch.of(chosen.id, own.redirections);
  if (ours.outcome.status == Outcome::Status::kFailed) chosen.latest = ours.outcome;

  for (results::CaseRecord& c : group.cases) {
    c.pairing.redirections = own.redirections;
    add_blind_spot(c.pairing, own.check(ours));
    if (c.pairing.file && c.is_alive())
      pair(c, (c.pairing.hash == chosen.pairing.hash ? chosen : c).baseline_id(), today, ours);
  }
  archive(ours.files.inputs);
  ours.files.outputs.insert(listing_.files.outputs.begin(), listing_.files.outputs.end());
  const auto files = std::make_shared<const results::UsedFiles>(std::move(ours.files));
  for (results::CaseRecord& c : group.cases) c.files = files;
}

// In its own directory a baseline finds the files that the candidate has dropped or renamed. It
// borrows data that only the candidate has, such as a download. An operator library that reads no
// file stays where it is, since the builds can then share a process.
void Tracker::give_own_directory(const results::Inputs& today, Replayed& replayed) const {
  const std::filesystem::path own = plan_.baseline_directory;
  if (own.empty()) return;
  bool needs_it = subject_.artifact.runs_apart;
  for (const auto& [path, kind, hash] : today) {
    if (results::is_of_the_system(path) || results::is_installed(path)) continue;
    needs_it = true;
    const std::filesystem::path counterpart =
        (own / std::filesystem::path(path).lexically_relative(subject_.directory))
            .lexically_normal();
    if (std::error_code unreadable; kind == Input::Kind::kData && !exists(counterpart, unreadable))
      replayed.redirections.try_emplace(watched_path(counterpart), path);
  }
  if (needs_it) replayed.redirections[kWorkingDirectory] = own;
}

// The baseline may take a file that the candidate only reads for a stale cache. It must not replace
// that, so it is refused, and tries again with a copy.
Sighting Tracker::watch_baseline(const BuildFile& file, const Case& c, const Sighting& ours,
                                 Replayed& replayed) {
  Watch& watch = watch_of(file);
  watch.protect(ours.files.inputs);
  results::Outputs copied;
  Sighting theirs;
  for (std::size_t known = SIZE_MAX; std::exchange(known, copied.size()) != copied.size();) {
    of_baselines_.separate(copied, false, replayed);
    theirs = watch.of(c, replayed.redirections);
    for (const std::string& path : theirs.refused)
      copied[path].kind = results::Output::Kind::kState;
    // An earlier candidate may have left a cache that this one no longer uses.
    for (const auto& cache : theirs.caches) {
      if (!replayed.redirections.contains(cache.first)) copied.insert(cache);
    }
  }
  // It may count on a cache that an earlier case or run has written.
  if (theirs.outcome.status != Outcome::Status::kTimed) {
    of_baselines_.separate(ours.caches, true, replayed);
    theirs = watch.of(c, replayed.redirections);
  }
  // A copy that it has left as it was is an input like any other.
  for (const Input& input : ours.files.inputs) {
    if (copied.contains(input.path) &&
        sorter_.hash_of(replayed.redirections.at(input.path)) == input.hash)
      insert_input(theirs.files.inputs, input);
  }
  return theirs;
}

// The baseline is watched too, unless the candidate has shown that all its files are as they were.
// Under another name it may use other files.
void Tracker::pair(results::CaseRecord& record, const Case& watched,
                   const results::UsedFiles& today, Sighting& ours) {
  Pairing& pairing = record.pairing;
  Replayed replayed;
  if (plan_.baseline)
    replayed = of_baselines_.put_in_place(
        plan_.baseline(record.baseline_id(), today.inputs, sorter_), today);
  results::Redirections& redirections = replayed.redirections;
  if (!plan_.candidate) add_sources(replayed.reference.inputs, ours);
  results::BlindSpot spot = replayed.check(ours);
  if (pairing.identical && pairing.redirections.empty() &&
      (spot.gap == Gap::kNone || redirections.empty()))
    return add_blind_spot(pairing, spot);
  pairing.identical = false;
  give_own_directory(today.inputs, replayed);
  of_baselines_.separate(ours.caches, false, replayed);
  hide_additions(subject_.artifact.file, pairing.file.value(), replayed);

  if (spot.gap != Gap::kNone || !redirections.empty() || !pairing.redirections.empty() ||
      pairing.former) {
    const Sighting theirs = watch_baseline(pairing.file.value(), watched, ours, replayed);
    spot = theirs.outcome.status == Outcome::Status::kTimed
               ? replayed.check(theirs)
               : results::BlindSpot{
                     "the baseline cannot run: " +
                         theirs.outcome.reason.substr(0, theirs.outcome.reason.find('\n')),
                     Gap::kBaseline};
    pairing.has_other_inputs =
        !ours.caches.empty() || !have_same_contents(ours.files.inputs, theirs.files.inputs);
    // With an empty cache it may read what the candidate is spared.
    for (const Input& input : ours.caches.empty() ? results::Inputs() : theirs.files.inputs) {
      if (!redirections.contains(input.path)) insert_input(ours.files.inputs, input);
    }
  }
  add_blind_spot(pairing, spot);
  if (redirections.empty() && pairing.redirections.empty()) return;
  pairing.apart = true;
  pairing.has_same_code = false;
  for (const auto& entry : redirections) pairing.redirections.try_emplace(entry.first);
  pairing.file.value().redirections = redirections;
}

}  // namespace opbench::harness
