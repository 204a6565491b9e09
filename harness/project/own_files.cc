#include "harness/project/own_files.h"

#include "harness/system/checkout.h"
#include "harness/system/cmake_cache.h"

namespace opbench::harness {

namespace fs = std::filesystem;

bool is_third_party(const fs::path& path) {
  return std::ranges::any_of(path.parent_path(), [](const fs::path& folder) {
    return contains({"3rd_party", "3rdparty", "_deps", "deps", "dist-packages", "extern",
                     "external", "externals", "node_modules", "site-packages", "subprojects",
                     "third-party", "third_party", "thirdparty", "vendor", "vendored"},
                    lower(folder.string()));
  });
}

std::set<fs::path> own_files(const fs::path& root) {
  std::set<fs::path> files;
  for (const std::string& file : list_from_git(root, {"ls-files", "-z"})) files.insert(file);
  for (const std::string& file :
       list_from_git(root, {"ls-files", "--others", "--exclude-standard", "-z"})) {
    const fs::path build = cmake_folder_of(root / file);
    if (build == root || !results::lies_in(build, root)) files.insert(file);
  }
  std::erase_if(files, [&](const fs::path& file) {
    return is_third_party(file) || !is_regular_file(root / file);
  });
  return files;
}

}  // namespace opbench::harness
