#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/store/archive.h"

// A Python package is archived file by file. One more file lists their names and hashes, and stands
// for its folder. An entry is a file, a folder, or such a list in an archive.
namespace opbench::results {

// Returns whether a file or folder in a package is archived with it. Settings may hold secrets, so
// of a project's own package only the code is.
bool belongs_to_package(const std::filesystem::path& path, bool is_folder);

std::string hash_entry(const std::filesystem::path& entry);

// `hash` is the entry's as it was last seen. Returns the hash of what was archived.
std::string add_entry(const Archive& archive, const std::filesystem::path& entry,
                      const std::string& hash);

struct FolderFile {
  std::string name;  // It is relative to the folder.
  std::filesystem::path path;
};

// Returns the files of a folder or a list, sorted by name. Any other file has none.
std::vector<FolderFile> files_in(const std::filesystem::path& entry);

// Makes `destination` a copy of the file or folder that the entry stands for.
void unpack(const std::filesystem::path& entry, const std::filesystem::path& destination);

}  // namespace opbench::results
