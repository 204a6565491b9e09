#include "harness/process/mirror.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// What is cached beside a source must not be shared with its copy. A folder that is gone, or may
// not be read, has nothing to find.
void link_entries(const fs::path& original, const fs::path& folder) {
  std::error_code unreadable;
  for (const fs::path& entry : fs::directory_iterator(original, unreadable)) {
    if (entry.filename() != "__pycache__") fs::create_symlink(entry, folder / entry.filename());
  }
}

}  // namespace

// redirections.h knows a mirror by this name.
Mirror::Mirror() : folder_("opbench-mirror") { link_entries("/", folder_.path()); }

fs::path Mirror::place_for(const fs::path& original) {
  fs::path folder = "/";
  for (const fs::path& step : original.parent_path().relative_path()) {
    folder /= step;
    const fs::path own = path_of(folder);
    if (is_symlink(own)) remove(own);
    if (create_directory(own)) link_entries(folder, own);
  }
  fs::path place = path_of(original);
  if (is_symlink(place)) remove(place);
  return place;
}

fs::path Mirror::copy(const fs::path& source, const fs::path& original) {
  fs::path place = place_for(original);
  fs::copy_file(source, place, fs::copy_options::skip_existing);
  fs::permissions(place, fs::perms::owner_all);
  return place;
}

}  // namespace opbench::harness
