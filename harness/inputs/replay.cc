#include "harness/inputs/replay.h"

#include <fmt/format.h>

namespace opbench::harness {

namespace fs = std::filesystem;

Replay::~Replay() {
  std::error_code ignored;
  for (const std::string& path : outputs_) fs::remove(path, ignored);
}

Replayed Replay::put_in_place(const Version& version, const results::UsedFiles& today) {
  Replayed replayed{
      {with_moved_inputs(version.reference.inputs, today.inputs), version.reference.run}};
  for (auto& [path, kind, hash] : replayed.reference.inputs) {
    const std::string found = today.outputs.contains(path) ? hash : sorter_.hash_of(path);
    const results::Input* cleared = find_input(version.cleared, path);
    if (cleared != nullptr && cleared->hash == found) hash = found;
    if (found == hash) continue;
    if (found.empty()) replayed.gone.insert(path);
    const std::string copy = version.copy_of(hash);
    if (copy.empty()) continue;
    Mirror& mirror = mirrors_[version.reference.run];
    replayed.redirections[path] = mirror.copy(copy, path);
    for (const std::string& bytecode : sorter_.bytecode_of(path))
      separate({{bytecode, {}}}, false, replayed);
    // A file that is gone must also show in the list of its folder.
    for (fs::path place = path; !exists(place) && place.has_relative_path();) {
      place = place.parent_path();
      replayed.redirections[place] = mirror.path_of(place);
    }
  }
  return replayed;
}

// A file beside the candidate's is on the same disk, so it costs as much and can be renamed to.
void Replay::separate(const results::Outputs& outputs, bool copies_all, Replayed& replayed) {
  for (const auto& [path, output] : outputs) {
    const std::string own = replayed.redirections[path] =
        fmt::format("{}.{}{}", path, replayed.reference.run, kBaselineSuffix);
    if (!outputs_.insert(own).second && !copies_all) continue;
    std::error_code absent;
    fs::remove(own, absent);
    if ((copies_all || output.kind == results::Output::Kind::kState) && fs::exists(path)) {
      fs::copy_file(path, own);
      fs::last_write_time(own, fs::last_write_time(path));
    }
  }
}

}  // namespace opbench::harness
