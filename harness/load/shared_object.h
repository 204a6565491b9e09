#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "harness/load/library_file.h"
#include "results/run.h"

// Operator libraries as the dynamic loader sees them.
namespace opbench::harness {

// Returns a handle as from dlopen(), for good. Throws InputError.
void* open_shared_object(const LibraryFile& file);

// What the library links, directly or not, and what has been loaded since it was. Each comes after
// those that it needs. They have no hashes.
std::vector<results::Dependency> dependencies_of(void* handle);

// "x86-64", "aarch64", ...: from the file's header, without loading it.
std::string architecture_of(const std::filesystem::path& file);

}  // namespace opbench::harness
