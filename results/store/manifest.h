#pragma once

#include <set>

#include "results/run.h"
#include "results/store/archive.h"

// A build with shared libraries or packages of its own is archived file by file. One more file, its
// manifest, lists their hashes, and the manifest's hash names the build.
namespace opbench::results {

// Returns the hash of a build whose libraries have theirs.
std::string hash_build(const BuildFile& file);

// Archives all of a build's files, and points `file` at the copies. Returns the build's hash.
std::string add_build(const Archive& archive, BuildFile& file);

// Returns the archived files of a build, whether or not they are whole.
BuildFile files_of(const Archive& archive, const std::string& hash);

// Returns the hashes that a build's manifest lists, and those in its folders. A build of one file
// has none.
Values parts_of(const Archive& archive, const std::string& hash);
std::set<std::string> parts_of_all(const Archive& archive, const Values& hashes);

}  // namespace opbench::results
