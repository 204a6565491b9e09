#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "results/store/archive.h"

// A folder, such as a Python package, is archived file by file. One more file lists their names and
// hashes, and stands for the folder. An entry is a file, a folder, or such a list in an archive.
namespace opbench::results {

std::string hash_entry(const std::filesystem::path& entry);

// Returns the entry's hash.
std::string add_entry(const Archive& archive, const std::filesystem::path& entry);

struct FolderFile {
  std::string name;  // It is relative to the folder.
  std::filesystem::path path;
};

// Returns the files of a folder or a list, sorted by name. Any other file has none.
std::vector<FolderFile> files_in(const std::filesystem::path& entry);

// Makes `destination` a copy of the file or folder that the entry stands for.
void unpack(const std::filesystem::path& entry, const std::filesystem::path& destination);

}  // namespace opbench::results
