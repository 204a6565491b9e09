#include "harness/subjects/python/build.h"

#include "results/store/folder.h"

namespace opbench::harness {
namespace {

namespace fs = std::filesystem;

// A checkout or an environment may have moved. An entry that is gone has moved with its neighbours.
fs::path origin_today(const Dependency& entry, const BuildFile& file,
                      const std::vector<Dependency>& today) {
  if (const Dependency* now = find_named(today, entry.name)) return now->origin;
  const fs::path folder = fs::path(entry.origin.empty() ? file.origin : entry.origin).parent_path();
  for (const Dependency& other : file.libraries) {
    const Dependency* now = find_named(today, other.name);
    if (now != nullptr && fs::path(other.origin).parent_path() == folder)
      return fs::path(now->origin).replace_filename(entry.name);
  }
  return folder / entry.name;
}

bool is_still_there(const Dependency& entry, const fs::path& origin,
                    const std::vector<Dependency>& today) {
  const Dependency* now = find_named(today, entry.name);
  return now != nullptr ? now->hash == entry.hash
                        : exists(origin) && results::hash_entry(origin) == entry.hash;
}

// What is not archived with a package is today's, as any other data is.
void link_settings(const fs::path& package, const fs::path& copy) {
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(package, absent)) {
    const fs::path own = copy / entry.path().filename();
    const bool is_folder = entry.is_directory(absent);
    if (exists(own) || own.filename() == "__pycache__") {
      if (is_directory(own)) link_settings(entry, own);
    } else if (!results::belongs_to_package(entry, is_folder) ||
               (is_folder && results::files_in(entry).empty())) {
      fs::create_symlink(entry, own, absent);
    }
  }
}

}  // namespace

std::vector<fs::path> libraries_in(const fs::path& package) {
  std::vector<fs::path> libraries;
  for (const results::FolderFile& file : results::files_in(package)) {
    if (matches("lib*.so*", fs::path(file.name).filename())) libraries.emplace_back(file.name);
  }
  return libraries;
}

UnpackedBuild::UnpackedBuild(BuildFile file, bool is_baseline, const std::vector<Dependency>& today,
                             const SubjectOptions& stated)
    : source(file.path) {
  const auto unpack = [&](const fs::path& entry, const fs::path& origin) {
    fs::path copy = mirror_.place_for(origin);
    fs::remove_all(copy);
    results::unpack(entry, copy);
    link_settings(origin, copy);
    return copy;
  };
  const fs::path own_script =
      is_baseline || is_suite(stated) ? unpack(file.path, file.origin) : fs::path(file.origin);
  std::vector<Dependency> files;
  Values searched;
  for (const Dependency& entry : file.libraries) {
    const fs::path origin = origin_today(entry, file, today);
    if (results::is_installed(origin) && is_still_there(entry, origin, today)) {
      own_files_.push_back(origin);
      continue;
    }
    const fs::path copy = own_files_.emplace_back(unpack(entry.path, origin));
    if (!is_directory(copy)) files.push_back({entry.name, copy});
    // A package's own libraries come first, since its RPATH may name the place where it was built.
    for (const fs::path& library : libraries_in(copy)) {
      if (const fs::path folder = (copy / library).parent_path(); !contains(searched, folder))
        searched.push_back(folder);
    }
  }
  file.origin = own_script;
  executable_ = executable_for(file, own_files_, stated, {});
  executable_.file.libraries = files;
  executable_.folders = searched;
  own_files_.push_back(file.origin);
}

void UnpackedBuild::list(const results::Redirections& redirections, const ProcessOptions& options) {
  listed_.ensure(redirections, options,
                 [&] { script = list_script(executable(redirections, options)); });
}

Executable UnpackedBuild::executable(const results::Redirections& redirections,
                                     const ProcessOptions& options) const {
  Executable ready = redirected(executable_, redirections);
  ready.options = options;
  for (const std::string& path : options.watcher == nullptr ? Values() : own_files_)
    options.watcher->leave_out(path);
  return ready;
}

}  // namespace opbench::harness
