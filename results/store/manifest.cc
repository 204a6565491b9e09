#include "results/store/manifest.h"

#include <fstream>

#include <fmt/format.h>

#include "results/store/folder.h"

namespace opbench::results {
namespace {

constexpr std::string_view kManifestHeading = "opbench-manifest-1";

std::string manifest_of(const std::string& hash, std::vector<Dependency> libraries) {
  std::ranges::sort(libraries, {}, &Dependency::name);
  std::string text = fmt::format("{}\n{}\n", kManifestHeading, hash);
  for (const Dependency& library : libraries)
    text += fmt::format("{} {}\n", library.hash, library.name);
  return text;
}

}  // namespace

std::string hash_build(const BuildFile& file) {
  const std::string hash = hash_entry(file.path);
  return file.libraries.empty() ? hash : hash_text(manifest_of(hash, file.libraries));
}

std::string add_build(const Archive& archive, BuildFile& file) {
  // The manifest comes first, so that a kill leaves no file that belongs to no build.
  std::string hash = hash_entry(file.path);
  if (!file.libraries.empty()) archive.add_text(manifest_of(hash, file.libraries));
  hash = add_entry(archive, file.path, hash);
  file.path = archive.path(hash);
  for (Dependency& library : file.libraries) {
    library.hash = add_entry(archive, library.path, library.hash);
    if (library.origin.empty()) library.origin = library.path;
    library.path = archive.path(library.hash);
  }
  return file.libraries.empty() ? hash : archive.add_text(manifest_of(hash, file.libraries));
}

BuildFile files_of(const Archive& archive, const std::string& hash) {
  std::ifstream stream(archive.path(hash));
  std::string word(kManifestHeading.size(), '\0');
  if (!stream.read(word.data(), std::ssize(word)) || word != kManifestHeading || !(stream >> word))
    return {archive.path(hash)};
  BuildFile file{archive.path(word)};
  for (std::string name; stream >> word && std::getline(stream.ignore(), name);)
    file.libraries.push_back({name, archive.path(word), word});
  return file;
}

Values parts_of(const Archive& archive, const std::string& hash) {
  const BuildFile file = files_of(archive, hash);
  Values parts;
  if (!file.libraries.empty()) parts.push_back(std::filesystem::path(file.path).stem());
  for (const FolderFile& inner : files_in(file.path)) parts.push_back(inner.path.stem());
  for (const Dependency& library : file.libraries) {
    parts.push_back(library.hash);
    for (const FolderFile& inner : files_in(library.path)) parts.push_back(inner.path.stem());
  }
  return parts;
}

std::set<std::string> parts_of_all(const Archive& archive, const Values& hashes) {
  std::set<std::string> parts;
  for (const std::string& hash : hashes)
    std::ranges::move(parts_of(archive, hash), std::inserter(parts, parts.end()));
  return parts;
}

}  // namespace opbench::results
