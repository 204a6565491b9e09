#include "results/store/folder.h"

#include <algorithm>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "results/cases/words.h"
#include "results/input.h"

namespace opbench::results {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFolderHeading = "opbench-folder-1\n";

bool read_heading(std::istream& stream) {
  std::string heading(kFolderHeading.size(), '\0');
  return stream.read(heading.data(), std::ssize(heading)) && heading == kFolderHeading;
}

std::string list_of(const fs::path& folder,
                    const std::function<std::string(const fs::path&)>& hash_of) {
  std::ostringstream list;
  list << kFolderHeading;
  for (const auto& [name, path] : files_in(folder))
    list << hash_of(path) << ' ' << std::quoted(name) << '\n';
  return list.str();
}

std::vector<FolderFile> walk(const fs::path& folder) {
  std::vector<FolderFile> files;
  fs::recursive_directory_iterator item(folder, fs::directory_options::follow_directory_symlink |
                                                    fs::directory_options::skip_permission_denied);
  for (; item != end(item); ++item) {
    const fs::path& path = item->path();
    if (!belongs_to_package(path, item->is_directory())) {
      item.disable_recursion_pending();
    } else if (item->is_regular_file()) {
      files.push_back({path.lexically_relative(folder), path});
    }
  }
  std::ranges::sort(files, {}, &FolderFile::name);
  return files;
}

void copy_out(const fs::path& file, const fs::path& destination) {
  fs::create_directories(destination.parent_path());
  fs::copy_file(file, destination);
  fs::permissions(destination, fs::perms::owner_all);
}

}  // namespace

// Bytecode holds the dates of its sources. No import can name a folder with a dot.
bool belongs_to_package(const fs::path& path, bool is_folder) {
  const std::string name = path.filename();
  if (name == "__pycache__" || may_hold_secrets(path)) return false;
  if (is_installed(path)) return true;
  if (is_folder) return name.find('.') == std::string::npos && !is_environment(path);
  return name.ends_with(".py") || name.ends_with(".pyc") || name.ends_with(".so") ||
         matches("*.so.[0-9]*", name);
}

std::string hash_entry(const fs::path& entry) {
  return is_directory(entry) ? hash_text(list_of(entry, hash_file)) : hash_file(entry);
}

std::string add_entry(const Archive& archive, const fs::path& entry, const std::string& hash) {
  const auto is_whole = [&](const FolderFile& file) {
    return archive.problem(file.path.stem()).empty();
  };
  if (archive.problem(hash).empty() && std::ranges::all_of(files_in(archive.path(hash)), is_whole))
    return hash;
  if (!is_directory(entry)) {
    std::string added = archive.add(entry);
    for (const FolderFile& file : files_in(entry)) archive.add(file.path);
    return added;
  }
  // The list comes first, so that a kill leaves no file that belongs to no build.
  archive.add_text(list_of(entry, hash_file));
  return archive.add_text(list_of(entry, [&](const fs::path& file) { return archive.add(file); }));
}

std::vector<FolderFile> files_in(const fs::path& entry) {
  if (is_directory(entry)) return walk(entry);
  std::vector<FolderFile> files;
  std::ifstream list(entry);
  if (!read_heading(list)) return files;
  for (std::string hash, name; list >> hash >> std::quoted(name);)
    files.push_back({name, (entry.parent_path() / hash).replace_extension(entry.extension())});
  return files;
}

void unpack(const fs::path& entry, const fs::path& destination) {
  if (std::ifstream file(entry); !is_directory(entry) && !read_heading(file)) {
    copy_out(entry, destination);
    return;
  }
  fs::create_directories(destination);
  for (const auto& [name, path] : files_in(entry)) copy_out(path, destination / name);
}

}  // namespace opbench::results
