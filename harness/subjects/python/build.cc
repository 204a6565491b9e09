#include "harness/subjects/python/build.h"

#include "results/store/folder.h"

namespace opbench::harness {

namespace fs = std::filesystem;

std::vector<fs::path> libraries_in(const fs::path& package) {
  std::vector<fs::path> libraries;
  for (const results::FolderFile& file : results::files_in(package)) {
    if (matches("lib*.so*", fs::path(file.name).filename())) libraries.emplace_back(file.name);
  }
  return libraries;
}

UnpackedBuild::UnpackedBuild(const BuildFile& file, const Values& arguments, const Values& folders,
                             const ProcessOptions& options) {
  Values packages;
  std::vector<Dependency> files;
  Values searched;
  for (const Dependency& entry : file.libraries) {
    const fs::path copy = packages.emplace_back(folder_.path() / entry.name);
    results::unpack(entry.path, copy);
    if (!is_directory(copy)) files.push_back({entry.name, copy});
    // A package's own libraries come first, since its RPATH may name the place where it was built.
    for (const fs::path& library : libraries_in(copy)) {
      if (const fs::path folder = (copy / library).parent_path(); !contains(searched, folder))
        searched.push_back(folder);
    }
  }
  if (!packages.empty()) searched.insert(searched.end(), folders.begin(), folders.end());
  executable = executable_for(file, packages, arguments, options);
  executable.file.libraries = files;
  executable.folders = searched;
  try {
    script = list_script(executable);
  } catch (const Failure& fault) {
    problem = fault.what();
  }
}

std::string UnpackedBuild::untracked(const Child& child, const Values& packages) const {
  Values tracked = script.used;
  tracked.insert(tracked.end(), {folder_.path(), script.standard_library});
  for (const std::string& package : packages) {
    if (!lies_in_any(package, tracked)) return package;
  }
  for (const Dependency& library : child.loaded()) {
    if (library.is_of_the_system() || find_named(script.loaded, library.name) != nullptr ||
        lies_in_any(library.path, tracked) || !can_be_archived(library))
      continue;
    // Libraries such as MKL load more of themselves at their first call. Conda updates them whole.
    if (!exists(fs::path(library.path).parent_path() / "../conda-meta")) return library.path;
  }
  return "";
}

}  // namespace opbench::harness
