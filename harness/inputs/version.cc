#include "harness/inputs/version.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

bool lies_in_an_environment(fs::path path) {
  for (; path.has_relative_path(); path = path.parent_path()) {
    if (results::is_environment(path)) return true;
  }
  return false;
}

}  // namespace

VersionOf versions_in(const fs::path& own, const fs::path& other) {
  return [own, other](const Case& /*c*/, const results::Inputs& today, Sorter& sorter) {
    Version version;
    std::map<std::string, std::string> copies;
    for (const auto& [path, kind, hash] : today) {
      const bool is_theirs = results::lies_in(path, other);
      if (is_theirs == results::lies_in(path, own) || results::is_of_the_system(path) ||
          results::is_installed(path) || lies_in_an_environment(path))
        continue;
      const std::string counterpart = own / fs::path(path).lexically_relative(other);
      const std::string own_hash = is_theirs ? sorter.hash_of(counterpart) : "";
      if (!own_hash.empty()) copies[own_hash] = counterpart;
      if (!own_hash.empty() || kind == results::Input::Kind::kCode)
        version.reference.inputs.push_back({path, kind, own_hash});
    }
    version.copy_of = [copies](const std::string& hash) {
      return copies.contains(hash) ? copies.at(hash) : "";
    };
    return version;
  };
}

}  // namespace opbench::harness
